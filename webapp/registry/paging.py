"""A run's predictions of one label, by score. Any page costs the same."""

from typing import NamedTuple

from django.db.models import QuerySet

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
    sign, past = ("-", "lt") if down else ("", "gt")
    rows, most = rows.order_by(f"{sign}score", f"{sign}item_id"), PAGE_SIZE + 1
    if not mark:
        return list(rows[:most])
    # Ties apart from the rest: most scores may be equal, and an OR would scan them all.
    ties = rows.filter(score=mark.score, **{f"item_id__{past}": mark.item_id})
    rest = rows.filter(**{f"score__{past}": mark.score})
    return [*ties[:most], *rest[:most]][:most]
