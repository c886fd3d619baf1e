"""An RBF support vector machine that tunes itself and lives in plain arrays."""

from collections.abc import Sequence

import numpy as np

from core.method import State
from core.splits import inner_folds

COSTS = (1.0, 10.0, 100.0)
# Multiples of 1 / (mean squared distance between training items).
WIDTHS = (0.25, 1.0, 4.0)
BLOCK_ROWS = 2048


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(len(a), len(b)) squared Euclidean distances."""
    distances = a @ (-2 * b).T
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b)
    return np.maximum(distances, 0, out=distances)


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
    from sklearn.metrics import roc_auc_score
    from sklearn.svm import SVC

    x = x.astype(float)
    distances = squared_distances(x, x)
    unit = 1 / (distances.mean() or 1)
    splits = inner_folds(positive, groups, folds, seed)
    trials = {}
    for width in widths:
        kernel = np.exp(-width * unit * distances)
        for cost in costs:
            trials[cost, width] = held_out = np.empty(len(x))
            for train, test in splits:
                svm = SVC(C=cost, kernel="precomputed")
                svm.fit(kernel[np.ix_(train, train)], positive[train])
                held_out[test] = svm.decision_function(kernel[np.ix_(test, train)])
    cost, width = max(trials, key=lambda trial: roc_auc_score(positive, trials[trial]))
    svm = SVC(C=cost, kernel="precomputed").fit(np.exp(-width * unit * distances), positive)
    state = {
        "svm_vectors": x[svm.support_],
        "svm_weights": svm.dual_coef_[0],
        "svm_intercept": svm.intercept_,
        "svm_gamma": np.array([width * unit]),
        "svm_cost": np.array([cost]),
    }
    return state, trials[cost, width]


def svm_decision(state: State, x: np.ndarray) -> np.ndarray:
    """Signed distance from the boundary; positive on the positive side."""
    decision = np.empty(len(x))
    for start in range(0, len(x), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        distances = squared_distances(x[rows].astype(float), state["svm_vectors"])
        decision[rows] = np.exp(-state["svm_gamma"] * distances) @ state["svm_weights"]
    return decision + state["svm_intercept"]
