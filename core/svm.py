"""An RBF support vector machine that tunes itself and lives in plain arrays."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.method import State
from core.splits import inner_folds

COSTS = (1.0, 10.0, 100.0)
# Multiples of 1 / (mean squared distance between training items).
WIDTHS = (0.25, 1.0, 4.0)
# Tuning sees about this many items at most.
TUNING_ITEMS = 3000
# The most items in one machine: their kernel matrix takes 1.6 GB.
MACHINE_ITEMS = 14_200
BLOCK_CELLS = 2**22


class Tuning(NamedTuple):
    cost: float
    gamma: float
    # Out-of-fold decision values of the items that tuning saw.
    held_out: np.ndarray


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(len(a), len(b)) squared Euclidean distances."""
    distances = a @ (-2 * b).T
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b)
    return np.maximum(distances, 0, out=distances)


def distance_blocks(a: np.ndarray, b: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """`squared_distances` in float64, a few rows of `a` at a time, so that memory is bounded."""
    b = np.asarray(b, float)
    step = max(1, BLOCK_CELLS // len(b))
    for start in range(0, len(a), step):
        rows = slice(start, start + step)
        yield rows, squared_distances(np.asarray(a[rows], float), b)


def fit_svm(
    x: np.ndarray,
    positive: np.ndarray,
    groups: np.ndarray,
    seed: int,
    costs: Sequence[float] = COSTS,
    widths: Sequence[float] = WIDTHS,
    folds: int = 3,
) -> tuple[State, np.ndarray]:
    """Tune cost and width on grouped folds of these items, by AUC, then fit on all of them.

    Returns the arrays for `svm_decision`, and each item's out-of-fold decision value.
    """
    cost, gamma, held_out = tune_svm(x, positive, groups, seed, costs, widths, folds)
    if len(held_out) < len(x):
        held_out = np.empty(len(x))
        for train, test in inner_folds(positive, groups, folds, seed):
            machine = solve_svm(x[train], positive[train], cost, gamma)
            held_out[test] = svm_decision(machine, x[test])
    return solve_svm(x, positive, cost, gamma), held_out


def tune_svm(
    x: np.ndarray,
    positive: np.ndarray,
    groups: np.ndarray,
    seed: int,
    costs: Sequence[float] = COSTS,
    widths: Sequence[float] = WIDTHS,
    folds: int = 3,
) -> Tuning:
    """The cost and width with the best AUC on grouped folds; of a sample, if items are many."""
    from sklearn.metrics import roc_auc_score
    from sklearn.svm import SVC

    sample = _tuning_sample(positive, seed)
    x, positive = x[sample].astype(float), positive[sample]
    splits = inner_folds(positive, groups[sample], folds, seed)
    distances = squared_distances(x, x)
    # Identical items leave nothing but rounding error to scale by.
    unit = 1 / distances.mean() if distances.mean() > 1e-12 else 1.0
    trials = [Tuning(cost, w * unit, np.empty(len(x))) for w in widths for cost in costs]
    for gamma in {trial.gamma for trial in trials}:
        kernel = np.exp(-gamma * distances)
        for train, test in splits:
            within, across = kernel[train].take(train, 1), kernel[test].take(train, 1)
            for trial in (trial for trial in trials if trial.gamma == gamma):
                svm = SVC(C=trial.cost, kernel="precomputed").fit(within, positive[train])
                trial.held_out[test] = across[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_
    return max(trials, key=lambda trial: roc_auc_score(positive, trial.held_out))


def solve_svm(x: np.ndarray, positive: np.ndarray, cost: float, gamma: float) -> State:
    """Fit with the given cost and width.

    Past MACHINE_ITEMS, the items are dealt to several machines whose decisions are averaged,
    which keeps time linear and memory flat. That average is again one sum of kernels.
    """
    from sklearn.svm import SVC

    count = math.ceil(len(x) / MACHINE_ITEMS)
    classes = np.flatnonzero(positive), np.flatnonzero(~positive)
    weights, intercept = np.zeros(len(x)), np.zeros(1)
    for turn in range(count):
        # A class with fewer items than machines serves in several.
        part = np.sort(np.concatenate([own[turn % len(own) :: count] for own in classes]))
        svm = SVC(C=cost, kernel="precomputed").fit(_kernel(x[part], gamma), positive[part])
        weights[part[svm.support_]] += svm.dual_coef_[0] / count
        intercept += svm.intercept_ / count
    return {
        "svm_vectors": x[weights != 0],
        "svm_weights": weights[weights != 0],
        "svm_intercept": intercept,
        "svm_gamma": np.array([gamma]),
        "svm_cost": np.array([cost]),
    }


def svm_decision(state: State, x: np.ndarray) -> np.ndarray:
    """Signed distance from the boundary; positive on the positive side."""
    decision = np.empty(len(x))
    for rows, distances in distance_blocks(x, state["svm_vectors"]):
        distances *= -state["svm_gamma"]
        decision[rows] = np.exp(distances, out=distances) @ state["svm_weights"]
    return decision + state["svm_intercept"]


def _kernel(x: np.ndarray, gamma: float) -> np.ndarray:
    kernel = np.empty((len(x), len(x)))
    for rows, distances in distance_blocks(x, x):
        distances *= -gamma
        np.exp(distances, out=kernel[rows])
    return kernel


def _tuning_sample(positive: np.ndarray, seed: int) -> np.ndarray:
    """All items, or a random sample in the classes' proportions that spares a rare class."""
    if len(positive) <= TUNING_ITEMS:
        return np.arange(len(positive))
    rng = np.random.default_rng(seed)
    chosen = [
        rng.permutation(np.flatnonzero(members))[: round(TUNING_ITEMS * max(members.mean(), 0.1))]
        for members in (positive, ~positive)
    ]
    return np.sort(np.concatenate(chosen))
