"""Find the items of a dataset that show the same picture."""

from webapp.jobs.models import Job
from webapp.snapshots.duplicates import search
from webapp.snapshots.models import DuplicateSearch
from workers.stage import Payload, Save, Stage


def find(job: Job, payload: Payload) -> Save:
    found = search(job.dataset)

    def save() -> None:
        DuplicateSearch.objects.update_or_create(dataset=job.dataset, defaults=found)

    return save


STAGES = [Stage("Comparing pictures", find)]
