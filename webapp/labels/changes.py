"""What a person asks of a grid: label, accept, archive, restore or undo. Safe to send twice."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from pydantic import BaseModel, Field

from core.errors import GlintError
from webapp.datasets.models import DISPUTED, Dataset, Item
from webapp.jobs import services as jobs
from webapp.jobs.models import Job
from webapp.labels import services
from webapp.labels.filters import Criteria, Id, ItemFilter
from webapp.labels.models import Action, Source
from webapp.projects.access import Role, role_of
from webapp.registry.models import Prediction

# A request changes at most this many items itself. More become a job, in chunks of this size.
AT_ONCE = 5000
JOB_KIND = "labelling"


class Change(BaseModel):
    # The sender's name for this change; for "undo", that of the change to take back.
    key: str = Field(pattern=r"^[0-9A-Za-z-]{8,64}$")
    verb: Literal["label", "accept", "archive", "restore", "undo"] = "label"
    label: str = Field("", max_length=100)
    items: list[Id] = Field([], max_length=AT_ONCE)
    # In place of `items`: all that match these filter parameters.
    matching: dict[str, str] | None = None
    # Those of the items that a manager saw disputed, and so rules on.
    settle: list[Id] = Field([], max_length=AT_ONCE)
    # Whether a model chose what to show.
    queue: bool = False


class Outcome(NamedTuple):
    count: int  # type: ignore[assignment]  # It hides tuple.count, which nobody needs.
    job: Job | None = None


def apply(dataset: Dataset, user: User, change: Change) -> Outcome:
    """The user must be a labeller; what takes more than that is checked here."""
    if change.verb == "accept":
        dataset.require_sight(user)
    for_managers = change.settle or change.verb in ("archive", "restore")
    if for_managers and role_of(user, dataset.project) < Role.MANAGER:
        raise PermissionDenied("Only a manager of this project can do that.")
    services.check_label(dataset, change.label)
    ids = [] if change.verb == "undo" else list(chosen(dataset, user, change)[: AT_ONCE + 1])
    with transaction.atomic():
        dataset.lock()
        earlier = actions_of(dataset, user, change.key)
        if change.verb == "undo":
            return _undo(dataset, user, change, earlier)
        job = _job_of(dataset, user, change) if change.matching is not None else None
        if earlier or job:
            return Outcome(sum(action.item_count for action in earlier), job)
        if len(ids) > AT_ONCE:
            return Outcome(0, _submit(dataset, user, change))
        return Outcome(apply_to(dataset, user, change, ids))


def chosen(dataset: Dataset, user: User, change: Change) -> Sequence[int] | QuerySet[Item, int]:
    if change.matching is None:
        return sorted(set(change.items))
    # A misspelt filter must not come to mean every item.
    if unknown := change.matching.keys() - Criteria.model_fields.keys():
        raise GlintError(f"There is no filter {min(unknown)!r}.")
    return ItemFilter(dataset, user, change.matching).items.values_list("pk", flat=True)


def actions_of(dataset: Dataset, user: User, key: str) -> list[Action]:
    named = Action.objects.filter(key=key)
    return [a for a in named if (a.dataset_id, a.author_id) == (dataset.pk, user.pk)]


def apply_to(dataset: Dataset, user: User, change: Change, ids: Sequence[int]) -> int:
    """Change these items, and return how many it touched. Hold the dataset's lock."""
    if change.verb in ("archive", "restore"):
        return services.set_archived(dataset, ids, change.verb == "archive")
    parts: dict[tuple[str, Source, int | None], list[int]] = defaultdict(list)
    if change.verb == "accept":
        for pk, label, version in _predictions(dataset, ids):
            parts[label, Source.MODEL, version].append(pk)
    else:
        usual = Source.QUEUE if change.queue else Source.PERSON
        rulings = set(ids if _rules_on_all(dataset, user, change) else change.settle)
        for pk in ids:
            parts[
                change.label, Source.SETTLED if change.label and pk in rulings else usual, None
            ].append(pk)
    for (label, source, version), part in parts.items():
        fields = {"author": user, "source": source, "version_id": version, "key": change.key}
        services.record(dataset, part, label, **fields)
    return sum(map(len, parts.values()))


def _rules_on_all(dataset: Dataset, user: User, change: Change) -> bool:
    disputes = (change.matching or {}).get("label") == DISPUTED
    return disputes and role_of(user, dataset.project) >= Role.MANAGER


def _predictions(dataset: Dataset, ids: Sequence[int]) -> list[tuple[Any, ...]]:
    """(id, predicted label, id of the model version) of the items that have a prediction."""
    latest = Prediction.objects.filter(item=OuterRef("pk")).order_by("-pk")
    version = Subquery(latest.values("run__version_id")[:1])
    return [row for row in services.own_rows(dataset, ids, "predicted", version) if row[1]]


def _undo(dataset: Dataset, user: User, change: Change, actions: list[Action]) -> Outcome:
    if job := _job_of(dataset, user, change):
        jobs.cancel(job)
    actions = [action for action in actions if not action.undone]
    count = sum(action.item_count for action in actions)
    if count > AT_ONCE:
        return Outcome(0, _submit(dataset, user, change))
    for action in actions:
        services.undo(action)
    return Outcome(count)


def _job_of(dataset: Dataset, user: User, change: Change) -> Job | None:
    """The job that this change became, or that the change to undo did."""
    own = dataset.jobs.filter(kind=JOB_KIND, author=user, params__key=change.key)
    return own.exclude(params__verb="undo").first()


def _submit(dataset: Dataset, user: User, change: Change) -> Job:
    titles = {"accept": "Accept predictions", "undo": "Undo labels"}
    title = titles.get(change.verb, f"{change.verb.capitalize()} {dataset.kind}")
    job, _ = jobs.submit(JOB_KIND, f"{title} in {dataset}", dataset, user, change.model_dump())
    jobs.show_result_at(job, dataset.get_absolute_url())
    return job
