"""One method's scores on the test parts of an experiment, at all its operating points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.method import Changes, Method
from core.metrics import Estimate, area_under_curve, cells_of, count_cells, rates, sweep
from core.samples import Samples


class Point(NamedTuple):
    curve: int
    title: str
    changes: Changes


def points_of(method: Method) -> list[Point]:
    curves = method.operating_points().items()
    return [Point(k, title, changes) for k, (title, own) in enumerate(curves) for changes in own]


def own_point(method: Method) -> int:
    """The index of the point that the method's settings select."""
    settings = method.settings.model_dump().items()
    return next(i for i, point in enumerate(points_of(method)) if point.changes.items() <= settings)


@dataclass(frozen=True)
class HeldOut:
    """One verdict per tested item and split; an item has several when splits repeat."""

    items: np.ndarray  # (verdicts,) index of the item
    splits: np.ndarray  # (verdicts,) row of `thresholds`
    scores: np.ndarray  # (curves, verdicts)
    thresholds: np.ndarray  # (splits, points)
    curves: np.ndarray  # (points,) row of `scores`

    @classmethod
    def score(cls, fitted: Method, test: Samples, items: np.ndarray) -> "HeldOut":
        points = points_of(fitted)
        moved = [fitted.at(point.changes) for point in points]
        one_per_curve = {point.curve: method for point, method in zip(points, moved, strict=True)}
        return cls(
            items,
            np.zeros(len(items), int),
            np.array([method.decision_function(test) for method in one_per_curve.values()], float),
            np.array([[method.threshold for method in moved]]),
            np.array([point.curve for point in points]),
        )

    @classmethod
    def join(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        """The results of `score`, one per split, as one."""
        return cls(
            np.concatenate([part.items for part in parts]),
            np.concatenate([part.splits + k for k, part in enumerate(parts)]),
            np.concatenate([part.scores for part in parts], axis=1),
            np.concatenate([part.thresholds for part in parts]),
            parts[0].curves,
        )

    def only(self, wanted: np.ndarray) -> "HeldOut":
        """The verdicts on the items where `wanted` is true."""
        kept = wanted[self.items]
        return replace(
            self, items=self.items[kept], splits=self.splits[kept], scores=self.scores[:, kept]
        )

    def margins(self, point: int) -> np.ndarray:
        """Each score less its threshold: zero or more is a positive verdict."""
        return self.scores[self.curves[point]] - self.thresholds[:, point][self.splits]

    def per_item(self, values: np.ndarray, count: int) -> np.ndarray:
        """The mean of a value per verdict, for each of `count` items; NaN for one never tested."""
        tests = np.bincount(self.items, minlength=count)
        return np.bincount(self.items, values, count) / np.where(tests, tests, np.nan)

    def rates(self, point: int, positive: np.ndarray, groups: np.ndarray) -> dict[str, Estimate]:
        return rates(positive[self.items], self.margins(point) >= 0, groups[self.items])

    def auc(self, point: int, positive: np.ndarray) -> float:
        return area_under_curve(positive[self.items], self.margins(point))

    def cells(self, point: int, positive: np.ndarray) -> np.ndarray:
        return cells_of(positive[self.items], self.margins(point) >= 0)

    def sweep(self, point: int, positive: np.ndarray) -> np.ndarray:
        """The curve through a point, whose area is `auc`."""
        return sweep(positive[self.items], self.margins(point))

    def tally(self, point: int, positive: np.ndarray) -> np.ndarray:
        """(items, 4): how often each item fell in each cell."""
        return count_cells(self.cells(point, positive), self.items, len(positive))

    def right(self, point: int, positive: np.ndarray) -> np.ndarray:
        """The share of each item's verdicts that were right; NaN for one never tested."""
        return self.per_item((self.margins(point) >= 0) == positive[self.items], len(positive))

    def confusion(self, positive: np.ndarray) -> np.ndarray:
        """(points, 4) counts of verdicts, in the order of metrics.CELLS."""
        points = range(len(self.curves))
        return np.array([np.bincount(self.cells(k, positive), minlength=4) for k in points])
