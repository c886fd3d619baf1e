"""A result at one operating point: its rates, confusion matrix and cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.errors import GlintError
from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL
from core.metrics import CELLS, RATES, Estimate
from glint.methods import method_type
from webapp import store
from webapp.datasets.items import Card, cards
from webapp.datasets.models import Dataset, Item
from webapp.experiments.models import Result
from webapp.experiments.remembered import remembered_page
from webapp.settings_form import in_words
from webapp.snapshots.models import LABEL_CODES

CASES_PER_PAGE = 60
# With more items than this, the job works out every point's digest ahead.
MOST_ON_REQUEST = 20_000


class Cell(NamedTuple):
    key: str
    truth: str
    verdict: str
    # Items, where one that repeats disagree on is shared between two cells.
    items: float
    # Items that fell here at least once.
    cases: int


class Case(NamedTuple):
    """An item of a snapshot, with a held-out verdict to show in place of its latest prediction."""

    id: int
    label: str
    verdict: str
    score: float
    note: str


def describe_point(result: Result, point: int) -> str:
    words = in_words(method_type(result.method).settings_type, result.points[point]["changes"])
    return ", ".join(f"{title[0].lower()}{title[1:]} {value}" for title, value in words.items())


def case_cards(dataset: Dataset, cases: Sequence[Case]) -> list[Card]:
    """Each says what became of its item since the snapshot. Purged items drop out."""
    by_id = {case.id: case for case in cases}
    archived = dict(Item.objects.filter(pk__in=by_id).values_list("pk", "archived"))
    shown = []
    for card in cards(dataset, list(by_id)):
        case = by_id[card.id]
        notes = [
            case.note,
            f"was {case.label}" * (card.label != case.label),
            "archived" * archived.get(card.id, False),
        ]
        note = "; ".join(filter(None, notes))
        shown.append(card._replace(predicted=case.verdict, score=case.score, flags="", note=note))
    return shown


class Verdicts:
    """Goes through every held-out verdict at a point, so its cost grows with the snapshot."""

    def __init__(self, result: Result, point: int) -> None:
        self.frozen, self.held_out, self.point = result.experiment.frozen, result.held_out, point
        held_out, positive = self.held_out, self.frozen.positive
        self.tally = held_out.tally(point, positive)
        self.tests = np.bincount(held_out.items, minlength=len(positive))
        self.scores = held_out.per_item(held_out.scores[held_out.curves[point]], len(positive))
        margins = held_out.per_item(held_out.margins(point), len(positive))
        self.toward_truth = np.where(positive, margins, -margins)

    def cases(self, cell: int, start: int, stop: int) -> np.ndarray:
        """Some of a cell's items, worst first: the surest of the wrong verdicts, or the narrowest
        of the right ones. Rows of id, label code, score, times in the cell and times tested;
        zeros fill the rest."""
        fell = np.flatnonzero(self.tally[:, cell])
        if len(fell) > stop:
            margins = self.toward_truth[fell]
            fell = fell[margins <= np.partition(margins, stop)[stop]]
        places = fell[np.argsort(self.toward_truth[fell], kind="stable")][start:stop]
        frozen = self.frozen
        columns = frozen.ids, frozen.label_codes, self.scores, self.tally[:, cell], self.tests
        page = np.zeros((stop - start, len(columns)))
        page[: len(places)] = np.stack([column[places] for column in columns], 1)
        return page

    def by_group(self) -> np.ndarray:
        """A row per slide or article: its id, its tested items, and their shares of each cell."""
        owners, owner_of = self.frozen.distinct_owners
        items = np.bincount(owner_of, self.tests > 0)
        cells = (np.bincount(owner_of, shares) for shares in self.tally.T / self.tests.clip(1))
        return np.stack([owners, items, *cells], 1)[items > 0]

    def digest(self) -> dict[str, np.ndarray]:
        """All that a point's pages show at first."""
        rates = self.held_out.rates(self.point, self.frozen.positive, self.frozen.groups)
        return {
            "rates": np.array(list(rates.values())),
            "items": (1 / self.tests.clip(1)) @ self.tally,
            "groups": self.by_group(),
            "lengths": np.count_nonzero(self.tally, axis=0),
            "cases": np.stack([self.cases(cell, 0, CASES_PER_PAGE) for cell in range(len(CELLS))]),
        }


def digests(result: Result) -> dict[str, np.ndarray]:
    each = [Verdicts(result, point).digest() for point in range(len(result.points))]
    return {name: np.stack([digest[name] for digest in each]) for name in each[0]}


@dataclass
class Review:
    result: Result
    point: int

    def __post_init__(self) -> None:
        self.result.experiment.require_done()
        if not 0 <= self.point < len(self.result.points):
            raise GlintError("This result has no such operating point.")
        self.dataset = self.result.experiment.dataset

    @property
    def title(self) -> str:
        return describe_point(self.result, self.point)

    @property
    def settings(self) -> dict[str, Any]:
        return self.result.settings | self.result.points[self.point]["changes"]

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        return dict(zip(RATES, map(Estimate._make, self.digest["rates"].tolist()), strict=True))

    @cached_property
    def cells(self) -> dict[str, Cell]:
        names = POSITIVE_LABEL[self.dataset.kind], NEGATIVE_LABEL[self.dataset.kind]
        items, lengths = self.digest["items"].tolist(), self.digest["lengths"].tolist()
        return {
            key: Cell(key, names[k // 2], names[k % 2], round(items[k], 1), lengths[k])
            for k, key in enumerate(CELLS)
        }

    def cases(self, cell: str, start: int = 0) -> list[Case]:
        """A page of the items that fell in a cell, worst first."""
        index, verdict = CELLS.index(cell), self.cells[cell].verdict
        rows = self.digest["cases"][index]
        if start:

            def between(start: int, stop: int) -> np.ndarray:
                return self.verdicts.cases(index, start, stop)

            question = "cases", self.point, cell
            rows = remembered_page([self.result], question, start, CASES_PER_PAGE, between)
        return [
            Case(
                int(pk),
                LABEL_CODES[int(code)],
                verdict,
                score,
                f"in {times:g} of {tests:g} tests" * (times < tests),
            )
            for pk, code, score, times, tests in rows.tolist()
            if times
        ]

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.result, self.point)

    @cached_property
    def digest(self) -> dict[str, np.ndarray]:
        if not self.result.digests:
            return self.verdicts.digest()
        return store.read_rows(self.dataset.file_path(self.result.digests), self.point)
