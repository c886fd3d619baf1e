"""Agreement between each pair of people who labelled the same items."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, F

from core.agreement import Agreement, agreement
from webapp.datasets.models import Dataset
from webapp.labels.models import Opinion

# Far more than kappa needs to settle, and few enough to count while someone waits.
MOST_ITEMS = 20_000


class Pair(NamedTuple):
    first: User
    second: User
    agreement: Agreement
    # (the first's label, the second's, how often), the most frequent first.
    differences: list[tuple[str, str, int]]


def pairs(dataset: Dataset) -> list[Pair]:
    """From each person's own latest label, so that settling a dispute doesn't improve kappa."""
    items = dataset.live_items.filter(cross_checked=True).order_by("-pk")[:MOST_ITEMS]
    rows = (
        Opinion.objects.filter(item__in=items.values("pk"), item__opinions__author__gt=F("author"))
        .values_list("author", "item__opinions__author", "label", "item__opinions__label")
        .annotate(Count("pk"))
    )
    tables: dict[tuple[int, int], Counter[tuple[str, str]]] = defaultdict(Counter)
    for first, second, one, other, count in rows:
        tables[first, second][one, other] = count
    people = User.objects.in_bulk({person for both in tables for person in both})
    return [
        Pair(
            people[first],
            people[second],
            agreement(table),
            [(one, other, count) for (one, other), count in table.most_common() if one != other],
        )
        for (first, second), table in sorted(tables.items())
    ]
