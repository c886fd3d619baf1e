"""Rates with 95% intervals that respect groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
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
            # No resample differs, which says little when groups are few. Allow for as many
            # unlike groups as could go unseen (the exact binomial bound for none in n).
            unseen = 1 - 0.025 ** (1 / np.count_nonzero(counts[:, trials].sum(1)))
            low, high = float(value * (1 - unseen)), float(value + (1 - value) * unseen)
        result[name] = Estimate(value, low, high)
    return result


def paired_difference(right_a: np.ndarray, right_b: np.ndarray, groups: np.ndarray) -> Estimate:
    """How much more often `a` is right than `b`, on the same items.

    Each entry is the share of an item's verdicts that were right, from 0 to 1.
    """
    totals = np.stack([np.bincount(groups, right_a - right_b), np.bincount(groups)], 1)
    return _bootstrap(totals[totals[:, 1] > 0])([0], [1])


def area_under_curve(positive: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative; ties count half."""
    negatives, positives = np.sort(scores[~positive]), np.sort(scores[positive])
    below = sum(np.searchsorted(negatives, positives, side).sum() for side in ("left", "right"))
    return float(below / (2 * len(positives) * len(negatives)))


def _count(cells: np.ndarray, groups: np.ndarray) -> np.ndarray:
    counts = np.bincount(groups * 4 + cells, minlength=4 * (groups.max() + 1)).reshape(-1, 4)
    return counts[counts.any(1)]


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
