"""Paging by position, which costs the same on the first page and the ten-thousandth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from core.errors import GlintError

# A search reads about so many rows for one page, and offers to go on from there.
SEARCH_REACH = 100_000


class Page(NamedTuple):
    ids: list[int]
    # What to pass as `after` for the next page, and as `before` for the previous; "" at an end.
    after: str = ""
    before: str = ""
    # The search ended at its reach, before the page was full.
    cut_short: bool = False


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

    def page(
        self, rows: QuerySet, size: int, after: str = "", before: str = "", sought: Q | None = None
    ) -> Page:
        """`sought` is a condition that no index serves. It is tried on a bounded number of rows."""
        start = self._position(before or after) if before or after else None
        found, edge = self._beyond(rows, start, size + 1, bool(before), sought)
        # Where to go on in the direction of travel, and where to turn back.
        onward, found = found[size - 1] if found[size:] else edge, found[:size]
        back, ids = found[0] if found else start, [row.id for row in found]
        if before and not onward:
            return self.page(rows, size, sought=sought)
        if before:
            return Page(ids[::-1], str(back if found else edge), str(onward))
        return Page(ids, str(onward or ""), str(back) if start else "", bool(edge))

    def _beyond(
        self,
        rows: QuerySet,
        start: Position | None,
        most: int,
        backwards: bool,
        sought: Q | None,
    ) -> tuple[list[Position], Position | None]:
        """The rows past `start`, and the last one read if a search ran out of reach."""
        columns = list(filter(None, [self.tie, self.field]))
        found: list[Position] = []
        for run in self.runs(rows, start, backwards):
            far = run.values_list(*columns)[SEARCH_REACH:].first() if sought else None
            edge = Position(*far) if far else None
            for part in self._up_to(edge, run, backwards) if edge else [run]:
                values = part.filter(sought or Q()).values_list(*columns)
                found += [Position(*row) for row in values[: most - len(found)]]
                if len(found) == most:
                    return found, None
            if edge:
                return found, edge
        return found, None

    def _up_to(self, edge: Position, run: QuerySet, backwards: bool) -> Iterator[QuerySet]:
        short = "gt" if self.descending != backwards else "lt"
        if len(run.query.order_by) > 1:  # It spans several values of the field.
            yield run.filter(**{f"{self.field}__{short}": edge.value})
            run = run.filter(**{self.field: edge.value})
        yield run.filter(**{f"{self.tie}__{short}e": edge.id})

    def runs(
        self, rows: QuerySet, start: Position | None, backwards: bool = False
    ) -> Iterator[QuerySet]:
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
