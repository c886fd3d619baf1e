"""Paging by position, which costs the same on the first page and the ten-thousandth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from core.errors import GlintError


class Page(NamedTuple):
    ids: list[int]
    # What to pass as `after` for the next page, and as `before` for the previous; "" at an end.
    after: str = ""
    before: str = ""


class Position(NamedTuple):
    id: int
    value: Any = None

    def __str__(self) -> str:
        return str(self.id) if self.value is None else f"{self.id}~{self.value}"


@dataclass(frozen=True)
class Order:
    """By `field`, then by `tie`, which holds the row's id. Rows without a value come last."""

    title: str
    field: str = ""
    type: Any = str
    descending: bool = False
    tie: str = "pk"

    def page(self, rows: QuerySet, size: int, after: str = "", before: str = "") -> Page:
        start = self._position(before or after) if before or after else None
        found: list[Position] = []
        for run in self._runs(rows, start, backwards=bool(before)):
            values = run.values_list(*filter(None, [self.tie, self.field]))
            found += [Position(*row) for row in values[: size + 1 - len(found)]]
            if len(found) > size:
                break
        more, found = len(found) > size, found[:size]
        if before and not more:
            return self.page(rows, size)
        if before:
            found.reverse()
        earlier = str(found[0] if found else start) if start else ""
        return Page([row.id for row in found], str(found[-1]) if more else "", earlier)

    def _runs(self, rows: QuerySet, start: Position | None, backwards: bool) -> Iterator[QuerySet]:
        """What lies past `start`, as queries that each read one range of an index."""
        sign, past = ("-", "lt") if self.descending != backwards else ("", "gt")
        ties = rows.order_by(sign + self.tie)
        later_ties = ties.filter(**{f"{self.tie}__{past}": start.id}) if start else ties
        if not self.field:
            yield later_ties
            return
        ordered = rows.order_by(sign + self.field, sign + self.tie)
        if start:
            yield later_ties.filter(**{self.field: start.value})
        if start and start.value is not None:
            yield ordered.filter(**{f"{self.field}__{past}": start.value})
        elif backwards or not start:
            yield ordered.filter(**{f"{self.field}__isnull": False})
        unvalued_are_ahead = not backwards and not (start and start.value is None)
        if unvalued_are_ahead and rows.model._meta.get_field(self.field).null:
            yield ties.filter(**{self.field: None})

    def _position(self, text: str) -> Position:
        pk, has_value, value = text.partition("~")
        try:
            position = Position(int(pk), self.type(value) if has_value else None)
            if text.isprintable() and all(abs(n) < 2**62 for n in position if isinstance(n, int)):
                return position
        except ValueError:
            pass
        raise GlintError("This is not a place in the list. Start again from its first page.")
