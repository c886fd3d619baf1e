"""Boosted trees that live in plain arrays, so that predicting needs NumPy alone."""

from typing import Any

import numpy as np

from core.method import State

BLOCK_ROWS = 1024


def fit_trees(x: np.ndarray, positive: np.ndarray, seed: int, **options: Any) -> State:
    """Arrays for `trees_decision`. `options` go to HistGradientBoostingClassifier."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(early_stopping=False, random_state=seed, **options)
    model.fit(x.astype(np.float32), positive)
    # scikit-learn has no public view of these trees; a test holds us to its decision_function.
    trees = [predictor.nodes for (predictor,) in model._predictors]
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes = np.concatenate(trees)
    children = np.stack([nodes["left"], nodes["right"]], 1) + np.repeat(roots, sizes)[:, None]
    # A leaf leads to itself, so that every row can take the same number of steps.
    leaves = np.flatnonzero(nodes["is_leaf"])
    children[leaves] = leaves[:, None]
    return {
        "trees_roots": roots.astype(np.int32),
        "trees_children": children.astype(np.int32).ravel(),
        "trees_columns": nodes["feature_idx"].astype(np.int32),
        "trees_thresholds": nodes["num_threshold"].copy(),
        "trees_values": nodes["value"].astype(np.float32),
        "trees_depth": np.array([nodes["depth"].max()], np.int32),
        "trees_intercept": model._baseline_prediction.ravel(),
    }


def trees_decision(state: State, x: np.ndarray) -> np.ndarray:
    """The log-odds of the positive class for each row of finite numbers."""
    decision = np.empty(len(x))
    for start in range(0, len(x), BLOCK_ROWS):
        block = x[start : start + BLOCK_ROWS].astype(np.float32)
        row_starts = np.arange(0, block.size, block.shape[1], dtype=np.int32)[:, None]
        at = np.tile(state["trees_roots"], (len(block), 1))
        for _ in range(state["trees_depth"][0]):
            values = block.take(row_starts + state["trees_columns"].take(at))
            at = state["trees_children"].take(
                2 * at + (values > state["trees_thresholds"].take(at))
            )
        decision[start : start + BLOCK_ROWS] = state["trees_values"].take(at).sum(1, dtype=float)
    return decision + state["trees_intercept"]


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
