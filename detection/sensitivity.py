"""Thresholds that follow from a desired sensitivity."""

import math

import numpy as np

# The points of a ROC curve, closest where users choose.
SENSITIVITIES = (
    *(step / 100 for step in (*range(5, 80, 5), *range(80, 100))),
    0.995,
    1.0,
)


def tightest_threshold(scores: np.ndarray, sensitivity: float, positives: int) -> float:
    """The highest cut that `sensitivity` of all `positives` reach (eqs. 7 and 8).

    `scores` belong to the positives that can still pass, at least one. If they are too few, the
    cut keeps them all.
    """
    # 0.28 × 25 comes to a little over 7 in floating point.
    needed = max(math.ceil(sensitivity * positives - 1e-9), 1)
    return float(np.sort(scores)[-min(needed, len(scores))])
