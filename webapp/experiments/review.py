"""A result at one operating point: its rates, confusion matrix and cases."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.errors import GlintError
from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL
from core.metrics import CELLS, Estimate
from webapp.datasets.items import Card, cards
from webapp.experiments.models import Result


class Cell(NamedTuple):
    key: str
    truth: str
    verdict: str
    # Items, where one that repeats disagree on is shared between two cells.
    items: float


def describe_point(point: dict[str, Any]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {v:g}" for name, v in point["changes"].items())


@dataclass
class Review:
    result: Result
    point: int

    def __post_init__(self) -> None:
        if not self.result.experiment.done:
            raise GlintError("This experiment has not finished.")
        if not 0 <= self.point < len(self.result.points):
            raise GlintError("This result has no such operating point.")
        self.frozen = self.result.experiment.frozen
        self.held_out = self.result.held_out

    @property
    def title(self) -> str:
        return describe_point(self.result.points[self.point])

    @property
    def settings(self) -> dict[str, Any]:
        return self.result.settings | self.result.points[self.point]["changes"]

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        return self.held_out.rates(self.point, self.frozen.positive, self.frozen.groups)

    @cached_property
    def tests(self) -> np.ndarray:
        """How often each item of the snapshot was held out."""
        return np.bincount(self.held_out.items, minlength=len(self.frozen.ids))

    @cached_property
    def cells(self) -> dict[str, Cell]:
        kind = self.result.experiment.dataset.kind
        names = POSITIVE_LABEL[kind], NEGATIVE_LABEL[kind]
        counts = np.bincount(self._cell_of_verdict, 1 / self.tests[self.held_out.items], 4)
        return {
            key: Cell(key, names[k // 2], names[k % 2], round(float(counts[k]), 1))
            for k, key in enumerate(CELLS)
        }

    def cases(self, cell: str) -> np.ndarray:
        """Places in the snapshot of the items that fell in a cell, worst first: the surest of the
        wrong verdicts, or the narrowest of the right ones."""
        fell = np.flatnonzero(self._times_in(cell))
        margins = self.held_out.per_item(self.held_out.margins(self.point), len(self.tests))
        toward_truth = np.where(self.frozen.positive, margins, -margins)
        return fell[np.argsort(toward_truth[fell], kind="stable")]

    def case_cards(self, cell: str, places: np.ndarray) -> list[Card]:
        """Cards with the held-out verdict in place of the latest prediction."""
        times = self._times_in(cell)
        curve = self.held_out.scores[self.held_out.curves[self.point]]
        scores = self.held_out.per_item(curve, len(self.tests))
        place_of = dict(zip(self.frozen.ids[places].tolist(), places.tolist(), strict=True))
        shown = []
        for card in cards(self.result.experiment.dataset, list(place_of)):
            place, notes = place_of[card.id], []
            if times[place] < self.tests[place]:
                notes.append(f"in {times[place]} of {self.tests[place]} tests")
            if card.label != self.frozen.labels[place]:
                notes.append(f"was {self.frozen.labels[place]}")
            verdict = {"predicted": self.cells[cell].verdict, "score": scores[place], "flags": ""}
            shown.append(card._replace(**verdict, note="; ".join(notes)))
        return shown

    @cached_property
    def _cell_of_verdict(self) -> np.ndarray:
        return self.held_out.cells(self.point, self.frozen.positive)

    def _times_in(self, cell: str) -> np.ndarray:
        inside = self.held_out.items[self._cell_of_verdict == CELLS.index(cell)]
        return np.bincount(inside, minlength=len(self.tests))
