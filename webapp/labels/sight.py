"""What one user may see of labels. In blind mode, that is their own and nothing else."""

from collections.abc import Sequence

from django.contrib.auth.models import User

from webapp.batches import batches
from webapp.datasets.items import Card
from webapp.datasets.models import Dataset
from webapp.labels.models import Opinion
from webapp.labels.services import own_rows


def visible_labels(dataset: Dataset, user: User, ids: Sequence[int]) -> dict[int, str]:
    """The label that this user sees on each item; "" for none. All must be the dataset's."""
    return {pk: label for pk, (label, _) in visible_standing(dataset, user, ids).items()}


def visible_standing(
    dataset: Dataset, user: User, ids: Sequence[int]
) -> dict[int, tuple[str, str]]:
    """The same, as (label, its source). A blinded user gets no sources."""
    seen: dict[int, tuple[str, str]] = {}
    for batch in batches(sorted(set(ids))):
        rows = own_rows(dataset, batch, "label", "label_source")
        if dataset.blinds(user):
            opinions = Opinion.objects.filter(item_id__in=batch, author=user)
            own = dict(opinions.values_list("item_id", "label"))
            rows = [(pk, own.get(pk, ""), "") for pk in batch]
        seen |= {pk: (label, source) for pk, label, source in rows}
    return seen


def visible_cards(dataset: Dataset, user: User, cards: Sequence[Card]) -> Sequence[Card]:
    if not dataset.blinds(user):
        return cards
    labels = visible_labels(dataset, user, [card.id for card in cards])
    return [
        Card(c.id, blind_name(dataset, c.id), labels[c.id], "", "", None, "", c.caption, c.picture)
        for c in cards
    ]


def blind_name(dataset: Dataset, item_id: int) -> str:
    """Stands in for a file's name, which often holds its class folder."""
    return f"{dataset.kind.removesuffix('s').capitalize()} {item_id}"
