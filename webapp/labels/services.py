from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from core.errors import GlintError
from webapp.batches import batches
from webapp.datasets.models import Dataset, Item
from webapp.labels.current import OPINION_SOURCES, Standing, Vote, opinions, standing
from webapp.labels.models import Action, LabelEvent, Opinion, Source


def check_label(dataset: Dataset, label: str) -> None:
    if label and label not in dataset.labels:
        raise GlintError(f"{label!r} is not a label here. Labels: {', '.join(dataset.labels)}.")


@transaction.atomic
def set_label(
    dataset: Dataset,
    item_ids: Sequence[int],
    label: str,
    author: User | None,
    source: Source = Source.PERSON,
    version_id: int | None = None,
) -> Action:
    """Record one action. An empty label withdraws the author's own."""
    dataset.lock()
    return record(dataset, item_ids, label, author=author, source=source, version_id=version_id)


def record(dataset: Dataset, item_ids: Sequence[int], label: str, **fields: Any) -> Action:
    """`set_label` for a caller that holds the dataset's lock. `fields` are the Action's."""
    check_label(dataset, label)
    ids = sorted(set(item_ids))
    action = Action.objects.create(dataset=dataset, label=label, item_count=len(ids), **fields)
    LabelEvent.objects.bulk_create(LabelEvent(item_id=pk, action_id=action.pk) for pk in ids)
    _refresh(dataset, ids, action)
    return action


@transaction.atomic
def undo(action: Action) -> None:
    """The events stay in the history, and stop counting."""
    action.dataset.lock()
    Action.objects.filter(pk=action.pk, undone=None).update(undone=timezone.now())
    _refresh(action.dataset, list(action.events.values_list("item_id", flat=True)), action)


@transaction.atomic
def set_archived(dataset: Dataset, item_ids: Sequence[int], archived: bool) -> int:
    """Put items away, or bring them back with their labels. Returns how many changed."""
    dataset.lock()
    counts: Counter[str] = Counter()
    for batch in batches(sorted(set(item_ids))):
        rows = own_rows(dataset, batch, "archived", "label")
        changed = {pk: label for pk, was, label in rows if was != archived}
        Item.objects.filter(pk__in=changed).update(archived=archived)
        counts.update(changed.values())
    dataset.adjust_counts({label: -n if archived else n for label, n in counts.items()})
    return counts.total()


@transaction.atomic
def import_labels(
    dataset: Dataset,
    labels: Iterable[tuple[int, str]],
    author: User | None,
    source: Source = Source.IMPORT,
) -> int:
    """Record the (item id, label) pairs that say something new, and return their number."""
    dataset.lock()
    wanted = dict(labels)
    by_label = defaultdict(list)
    for batch in batches(list(wanted)):
        for pk, history in _histories(batch).items():
            earlier = [vote.label for vote in history if vote.source == source]
            if earlier[-1:] != [wanted[pk]]:
                by_label[wanted[pk]].append(pk)
    for label, ids in by_label.items():
        set_label(dataset, ids, label, author, source)
    return sum(map(len, by_label.values()))


def own_rows(dataset: Dataset, ids: Sequence[int], *fields: Any) -> list[tuple[Any, ...]]:
    """(id, *fields) of each of these distinct items, which must all be the dataset's."""
    # The dataset is checked here, as a filter on it would tempt SQLite away from the primary key.
    rows = Item.objects.filter(pk__in=ids).values_list("dataset_id", "pk", *fields)
    own = [row[1:] for row in rows if row[0] == dataset.pk]
    if len(own) < len(ids):
        raise GlintError("Some of these items are not in this dataset.")
    return own


def _histories(ids: Sequence[int]) -> dict[int, list[Vote]]:
    histories: dict[int, list[Vote]] = {pk: [] for pk in ids}
    # In SQL, as building this query would be the largest part of saving one label.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT e.item_id, a.author_id, a.label, a.source FROM labels_labelevent e "
            "JOIN labels_action a ON a.id = e.action_id "
            f"WHERE e.item_id IN ({', '.join(['%s'] * len(ids))}) AND a.undone IS NULL "
            "ORDER BY e.id",
            list(ids),
        )
        for item_id, *vote in cursor.fetchall():
            histories[item_id].append(Vote(*vote))
    return histories


def _refresh(dataset: Dataset, ids: Sequence[int], action: Action) -> None:
    """Bring all that follows from the events in line, after this action was made or undone."""
    counts: Counter[str] = Counter()
    for batch in batches(ids):
        rows = own_rows(dataset, batch, "archived", *Standing._fields)
        histories = _histories(batch)
        changes = defaultdict(list)
        for pk, archived, *stored in rows:
            before, now = Standing(*stored), standing(histories[pk])
            if now != before:
                changes[now].append(pk)
                if not archived:
                    counts[before.label] -= 1
                    counts[now.label] += 1
        for now, changed in changes.items():
            Item.objects.filter(pk__in=changed).update(**now._asdict())
        if action.author_id and action.source in OPINION_SOURCES:
            _refresh_opinions(dataset, action.author_id, histories)
    dataset.adjust_counts(counts)


def _refresh_opinions(dataset: Dataset, author: int, histories: dict[int, list[Vote]]) -> None:
    said = {pk: opinions(history).get(author) for pk, history in histories.items()}
    if withdrawn := [pk for pk, label in said.items() if not label]:
        Opinion.objects.filter(item_id__in=withdrawn, author_id=author).delete()
    Opinion.objects.bulk_create(
        (
            Opinion(dataset_id=dataset.pk, item_id=pk, author_id=author, label=label)
            for pk, label in said.items()
            if label
        ),
        update_conflicts=True,
        unique_fields=["item", "author"],
        update_fields=["label"],
    )
