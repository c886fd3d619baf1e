"""Rates with 95% intervals that respect groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
CURVE_POINTS = 400
CELLS = ("tp", "fn", "fp", "tn")
# Each rate is (sum of these cells) / (sum of those).
RATES = {
    "accuracy": ([0, 3], [0, 1, 2, 3]),
    "sensitivity": ([0], [0, 1]),
    "specificity": ([3], [2, 3]),
}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"

    @property
    def in_points(self) -> str:
        """For a difference between two rates."""
        value, low, high = (f"{100 * share:+.1f}".replace("-", "−") for share in self)
        return f"{value} points ({low} to {high})"


def cells_of(positive: np.ndarray, called: np.ndarray) -> np.ndarray:
    """Each verdict's place in the confusion matrix, as an index into CELLS."""
    return 2 * ~positive + ~called


def rates(positive: np.ndarray, called: np.ndarray, groups: np.ndarray) -> dict[str, Estimate]:
    """Accuracy, sensitivity and specificity of verdicts that hold both classes.

    Whole groups are resampled with all their verdicts, so testing an item again in another
    repeat does not narrow an interval.
    """
    counts = _count(cells_of(positive, called), groups)
    estimate = _bootstrap(counts)
    result = {}
    for name, (hits, trials) in RATES.items():
        value, low, high = estimate(hits, trials)
        if low == high:
            unseen = _unseen(int(np.count_nonzero(counts[:, trials].sum(1))))
            low, high = float(value * (1 - unseen)), float(value + (1 - value) * unseen)
        result[name] = Estimate(value, low, high)
    return result


def paired_difference(right_a: np.ndarray, right_b: np.ndarray, groups: np.ndarray) -> Estimate:
    """How much more often `a` is right than `b`, on the same items.

    Each entry is the share of an item's verdicts that were right, from 0 to 1.
    """
    totals = np.stack([np.bincount(groups, right_a - right_b), np.bincount(groups)], 1)
    totals = totals[totals[:, 1] > 0]
    value, low, high = _bootstrap(totals)([0], [1])
    if low == high:
        unseen = _unseen(len(totals))
        low, high = value - (1 + value) * unseen, value + (1 - value) * unseen
    return Estimate(value, low, high)


def area_under_curve(positive: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative; ties count half."""
    negatives, positives = np.sort(scores[~positive]), np.sort(scores[positive])
    below = sum(np.searchsorted(negatives, positives, side).sum() for side in ("left", "right"))
    return float(below / (2 * len(positives) * len(negatives)))


def sweep(positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """(cuts, 2) true and false positives as the cut falls, from none to all.

    However many scores there are, about CURVE_POINTS cuts are kept, evenly along the ROC curve.
    """
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.r_[np.diff(scores[order]) != 0, True])
    hits = np.cumsum(positive[order])[ends]
    counts = np.r_[[[0, 0]], np.stack([hits, ends + 1 - hits], 1)]
    step = np.floor((counts / counts[-1]).mean(1) * CURVE_POINTS)
    return counts[np.r_[True, np.diff(step) > 0]]


def count_cells(cells: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """(count, 4): how many of each owner's verdicts fell in each cell."""
    return np.bincount(owners * 4 + cells, minlength=4 * count).reshape(-1, 4)


def _count(cells: np.ndarray, groups: np.ndarray) -> np.ndarray:
    counts = count_cells(cells, groups, groups.max() + 1)
    # Narrow integers sort in linear time.
    counts = counts.astype(np.min_scalar_type(counts.max()))
    return counts[counts.any(1)]


def _unseen(groups: int) -> float:
    """That no resample differs says little when groups are few. This share of unlike groups could
    go unseen (the exact binomial bound for none in n)."""
    return 1 - 0.025 ** (1 / groups)


def _bootstrap(per_group: np.ndarray) -> Callable[[list[int], list[int]], Estimate]:
    """Resample the rows once; the result estimates any ratio of column sums."""
    # Equal rows are drawn together, so a million lone items cost as little as ten.
    ordered = per_group[np.lexsort(per_group.T)]
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(1)])
    shares = np.diff(np.r_[starts, len(ordered)]) / len(ordered)
    draws = np.random.default_rng(0).multinomial(len(ordered), shares, RESAMPLES)
    resampled, total = draws @ ordered[starts].astype(float), per_group.sum(0)

    def estimate(hits: list[int], trials: list[int]) -> Estimate:
        usable = resampled[resampled[:, trials].sum(1) > 0]
        ratios = usable[:, hits].sum(1) / usable[:, trials].sum(1)
        low, high = np.quantile(ratios, [0.025, 0.975])
        return Estimate(float(total[hits].sum() / total[trials].sum()), float(low), float(high))

    return estimate
