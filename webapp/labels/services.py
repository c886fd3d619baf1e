from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from core.errors import GlintError
from webapp.batches import batches
from webapp.datasets.models import Dataset, Item
from webapp.labels.current import Vote, current_label
from webapp.labels.models import Action, LabelEvent, Source


@transaction.atomic
def set_label(
    dataset: Dataset,
    item_ids: Sequence[int],
    label: str,
    author: User | None,
    source: Source = Source.PERSON,
) -> Action:
    """Record one action. An empty label withdraws the author's own."""
    if label and label not in dataset.labels:
        raise GlintError(f"{label!r} is not a label here. Labels: {', '.join(dataset.labels)}.")
    dataset.lock()
    ids = sorted(set(item_ids))
    action = Action.objects.create(
        dataset=dataset, author=author, label=label, source=source, item_count=len(ids)
    )
    LabelEvent.objects.bulk_create(LabelEvent(item_id=pk, action_id=action.pk) for pk in ids)
    _refresh(dataset, ids)
    return action


@transaction.atomic
def undo(action: Action) -> None:
    """The events stay in the history, and stop counting."""
    action.dataset.lock()
    Action.objects.filter(pk=action.pk, undone=None).update(undone=timezone.now())
    _refresh(action.dataset, list(action.events.values_list("item_id", flat=True)))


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


def _histories(ids: Sequence[int]) -> dict[int, list[Vote]]:
    histories: dict[int, list[Vote]] = {pk: [] for pk in ids}
    events = LabelEvent.objects.filter(item_id__in=ids).values_list(
        "pk", "item_id", "action__undone", "action__author_id", "action__label", "action__source"
    )
    for _, item_id, undone, author, label, source in sorted(events):
        if not undone:
            histories[item_id].append(Vote(author, label, source))
    return histories


def _refresh(dataset: Dataset, ids: Sequence[int]) -> None:
    """Bring the items' current labels, and the dataset's counts, in line with the events."""
    counts: Counter[str] = Counter()
    for batch in batches(ids):
        rows = Item.objects.filter(pk__in=batch).values_list(
            "pk", "dataset_id", "archived", "label", "label_source"
        )
        own = [row for row in rows if row[1] == dataset.pk]
        if len(own) < len(batch):
            raise GlintError("Some of these items are not in this dataset.")
        histories = _histories(batch)
        changes = defaultdict(list)
        for pk, _, archived, label, source in own:
            if (current := current_label(histories[pk])) != (label, source):
                changes[current].append(pk)
                if not archived:
                    counts[label] -= 1
                    counts[current[0]] += 1
        for (label, source), changed in changes.items():
            Item.objects.filter(pk__in=changed).update(label=label, label_source=source)
    dataset.adjust_counts(counts)
