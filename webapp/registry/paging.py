"""A run's predictions of one label, by score. Any page costs the same."""

from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet

from webapp.keyset import Order, Position
from webapp.registry.models import Prediction

PAGE_SIZE = 100


class Page(NamedTuple):
    rows: list[Prediction]
    has_previous: bool
    has_next: bool


def page_of(
    rows: QuerySet[Prediction], down: bool, after: Prediction | None, before: Prediction | None
) -> Page:
    if before:
        found = _beyond(rows, before, not down)
        return Page(found[:PAGE_SIZE][::-1], len(found) > PAGE_SIZE, True)
    found = _beyond(rows, after, down)
    return Page(found[:PAGE_SIZE], bool(after), len(found) > PAGE_SIZE)


def _beyond(rows: QuerySet[Prediction], mark: Prediction | None, down: bool) -> list[Prediction]:
    order = Order("By score", "score", float, descending=down, tie="item_id")
    runs = order.runs(rows, Position(mark.item_id, mark.score) if mark else None)
    return list(islice((row for run in runs for row in run[: PAGE_SIZE + 1]), PAGE_SIZE + 1))
