"""Ordering and scoring boxes: rows of x0, y0, x1, y1, with x1 and y1 exclusive."""

import numpy as np
from numpy.typing import ArrayLike

from figures.layout.sheet import areas, overlaps

# Neighbouring rows or columns may overlap by this share of a box and still count as apart.
SLACK = 0.15


def reading_order(boxes: ArrayLike) -> np.ndarray:
    """The boxes, row by row and left to right; a stack within a row is read downwards."""
    rows = np.reshape(boxes, (-1, 4))
    rows = rows[np.lexsort((rows[:, 3], rows[:, 2]))]
    for axis in (1, 0):
        rows = rows[np.lexsort((rows[:, 1 - axis], rows[:, axis]))]
        slack = SLACK * (rows[:, axis + 2] - rows[:, axis])
        reach = np.maximum.accumulate(rows[:, axis + 2] - slack)
        breaks = np.flatnonzero((rows[:, axis] + slack)[1:] >= reach[:-1]) + 1
        if len(breaks):
            # Past the first column, what is left may fall into rows again.
            groups = np.split(rows, breaks if axis else breaks[:1])
            return np.vstack([reading_order(group) for group in groups])
    return rows[np.lexsort((rows[:, 0], rows[:, 1]))]


def score(predicted: ArrayLike, true: ArrayLike) -> tuple[float, float]:
    """One figure's ImageCLEF score, and the same with IoU above 0.75 as the test of a box.

    For ImageCLEF a box is correct if more than 66% of its own area lies in one true box. Boxes
    are matched one to one, and the score is correct / max(predicted, true). With no box on
    either side it is 1.
    """
    from scipy.optimize import linear_sum_assignment

    found, wanted = (np.reshape(boxes, (-1, 4)).astype(float) for boxes in (predicted, true))
    most = max(len(found), len(wanted))
    if not most:
        return 1.0, 1.0

    def matched(correct: np.ndarray) -> float:
        return float(correct[linear_sum_assignment(correct, maximize=True)].sum() / most)

    shared, own = overlaps(found, wanted), areas(found)[:, None]
    return matched(shared > 0.66 * own), matched(shared > 0.75 * (own + areas(wanted) - shared))
