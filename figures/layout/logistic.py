"""Logistic regression that starts from a belief, so that a few labels only nudge it."""

import numpy as np
from numpy.typing import ArrayLike

from core.trees import sigmoid


def log_loss(log_odds: np.ndarray, positive: np.ndarray) -> float:
    return float(np.logaddexp(0, np.where(positive, -log_odds, log_odds)).sum())


def fit_logistic(
    x: np.ndarray,
    positive: np.ndarray,
    expected: ArrayLike,
    spread: ArrayLike,
    offset: np.ndarray | float = 0,
) -> np.ndarray:
    """The likeliest weights for log-odds of `offset + x @ weights`, under normal priors with
    the means `expected` and the standard deviations `spread`."""
    from scipy.optimize import minimize

    expected, spread = np.asarray(expected, float), np.asarray(spread, float)

    def cost(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = offset + x @ (expected + spread * scaled)
        gradient = spread * ((sigmoid(log_odds) - positive) @ x) + scaled
        return log_loss(log_odds, positive) + scaled @ scaled / 2, gradient

    best = minimize(cost, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", tol=1e-7)
    return expected + spread * best.x
