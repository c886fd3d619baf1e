"""Nearest-neighbour voting on plain arrays."""

import numpy as np

from core.errors import GlintError
from core.method import State
from core.svm import distance_blocks


def fit_knn(x: np.ndarray, positive: np.ndarray, neighbours: int) -> State:
    """Keep the items. Raises GlintError when one class could never win a vote."""
    rarest, majority = min(positive.sum(), (~positive).sum()), neighbours // 2 + 1
    if rarest < majority:
        raise GlintError(
            f"A vote of {neighbours} neighbours needs at least {majority} training items of each "
            f"class, and one has {rarest}. Label more, or ask fewer neighbours."
        )
    return {"knn_vectors": x, "knn_positive": positive}


def knn_votes(state: State, x: np.ndarray, neighbours: int) -> np.ndarray:
    """The positive share of each row's nearest items. Items that tie for the last places
    share those votes, so that the order of the training items doesn't matter."""
    votes, positive = np.empty(len(x)), state["knn_positive"]
    for rows, distances in distance_blocks(x, state["knn_vectors"]):
        last = np.partition(distances, neighbours - 1, axis=1)[:, neighbours - 1, None]
        rounding = 1e-9 * (1 + last)
        nearer = distances < last - rounding
        tied = (distances <= last + rounding) & ~nearer
        places = neighbours - nearer.sum(1)
        votes[rows] = (nearer & positive).sum(1) + places * (tied & positive).sum(1) / tied.sum(1)
    return votes / neighbours


def knn_margin(state: State, x: np.ndarray, neighbours: int) -> np.ndarray:
    """A continuous stand-in for the vote: how much sooner the positive items reach a majority
    than the negative ones, in squared distance. Its sign is the verdict of an odd vote."""
    margin, positive, last = np.empty(len(x)), state["knn_positive"], neighbours // 2
    for rows, distances in distance_blocks(x, state["knn_vectors"]):
        to_negative, to_positive = (
            np.partition(distances[:, members], last, axis=1)[:, last]
            for members in (~positive, positive)
        )
        margin[rows] = to_negative - to_positive
    return margin
