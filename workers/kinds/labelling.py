"""A change to more items than a request should wait for: see webapp.labels.changes."""

from webapp.batches import batches
from webapp.datasets.models import Item
from webapp.jobs.models import Job
from webapp.labels import changes, services
from webapp.labels.models import Action
from workers.stage import Payload, Save, Stage


def plan(job: Job) -> list[Payload]:
    assert job.author
    change = changes.Change(**job.params)
    if change.verb == "undo":
        actions = changes.actions_of(job.dataset, job.author, change.key)
        return [{"action": action.pk} for action in actions if not action.undone]
    ids = sorted(changes.chosen(job.dataset, job.author, change))
    return [{"ids": part} for part in batches(ids, changes.AT_ONCE)]


def run(job: Job, payload: Payload) -> Save:
    def save() -> None:
        assert job.author
        if "action" in payload:
            services.undo(Action.objects.get(pk=payload["action"]))
            return
        job.dataset.lock()
        unpurged = list(Item.objects.filter(pk__in=payload["ids"]).values_list("pk", flat=True))
        changes.apply_to(job.dataset, job.author, changes.Change(**job.params), unpurged)

    return save


STAGES = [Stage("Saving", run, plan)]
