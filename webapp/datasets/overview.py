"""Counts by label, for a dataset and for a page of its slides or articles."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count

from webapp.datasets.models import DISPUTED, Dataset, Group, Item

# Counting takes time by the item, so a page holds fewer groups where they are large.
ITEMS_PER_PAGE = 20_000
FEWEST_ROWS, MOST_ROWS = 5, 25


class Share(NamedTuple):
    label: str
    number: int
    share: float


class Balance(NamedTuple):
    total: int
    # Each label, then disputed and unlabelled. Empty for someone who labels blind.
    shares: list[Share]
    labelled: int = 0
    unlabelled: int = 0

    @property
    def progress(self) -> float:
        """Rounded down, so that 100% means all."""
        return self.labelled * 100 // max(self.total, 1) / 100


class GroupPage(NamedTuple):
    rows: list[tuple[Group, Balance]]
    # The ids to page from, where there is more.
    before: int | None
    after: int | None


def balance_for(dataset: Dataset, user: User, counts: Mapping[str, int] | None = None) -> Balance:
    tally = Counter(dataset.counts if counts is None else counts)
    total = tally.total()
    if dataset.blinds(user):
        return Balance(total, [])
    labels = (*dataset.labels, DISPUTED, "")
    shares = [Share(label, tally[label], tally[label] / max(total, 1)) for label in labels]
    return Balance(total, shares, total - tally[""] - tally[DISPUTED], tally[""])


def group_page(dataset: Dataset, user: User, after: int = 0, before: int = 0) -> GroupPage:
    """By name, from the start or from beside the group with one of these ids."""
    groups = dataset.groups.all()
    usual_size = 1 + dataset.item_count // max(groups.order_by()[:2000].count(), 1)
    size = min(max(ITEMS_PER_PAGE // usual_size, FEWEST_ROWS), MOST_ROWS)
    mark = groups.filter(pk=before or after).first()
    if mark and before:
        found = list(groups.filter(name__lt=mark.name).reverse()[: size + 1])
        shown, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list((groups.filter(name__gt=mark.name) if mark else groups)[: size + 1])
        shown, earlier, later = found[:size], mark is not None, len(found) > size
    if not shown:
        return GroupPage([], None, None)
    counts: dict[int | None, dict[str, int]] = defaultdict(dict)
    items = Item.objects.filter(group__in=shown, archived=False)
    for group, label, number in items.values_list("group_id", "label").annotate(Count("pk")):
        counts[group][label] = number
    rows = [(group, balance_for(dataset, user, counts[group.pk])) for group in shown]
    return GroupPage(rows, shown[0].pk if earlier else None, shown[-1].pk if later else None)
