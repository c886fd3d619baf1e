"""How many false positives to expect on the next negative slide.

Each slide has its own false-positive rate, drawn from a gamma distribution, and its count is
Poisson at that rate: a negative binomial. The gamma's mean and shape are not fixed at a best fit.
Predictions average over their posterior, on a grid, and so widen when slides are few.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

# The squared coefficient of variation between slides is 1 / shape.
SHAPES = np.geomspace(0.08, 60, 24)
# Before any data, slides are taken to differ by about as much as their mean.
PRIOR_LOG_SHAPE_SD = 1.0
# Dense near the pooled rate, for many slides, and far-reaching, for few.
LOG_MEAN_OFFSETS = 0.1 * np.sinh(np.linspace(-5.4, 5.4, 91))


@dataclass(frozen=True)
class Spread:
    """A posterior over (`means`, SHAPES). Means are false positives per unit examined."""

    means: np.ndarray
    log_weights: np.ndarray

    @classmethod
    def fit(cls, counts: np.ndarray, amounts: np.ndarray) -> Self:
        """From one or more negative slides' counts and (positive) amounts examined."""
        means = (counts.sum() + 0.5) / amounts.sum() * np.exp(LOG_MEAN_OFFSETS)
        typical = means[:, None] * amounts.mean()
        # Jeffreys' prior for the mean, which stays proper when no slide had a false positive.
        log_prior = 0.5 * np.log(typical / (typical + SHAPES))
        log_prior += np.log(np.gradient(LOG_MEAN_OFFSETS))[:, None]
        log_prior -= 0.5 * (np.log(SHAPES) / PRIOR_LOG_SHAPE_SD) ** 2
        evidence = (_log_likelihood(means, *slide) for slide in zip(counts, amounts, strict=True))
        return cls(means, sum(evidence, log_prior))

    def without(self, count: int, amount: float) -> Self:
        """As if one of the fitted slides had not been seen."""
        own = _log_likelihood(self.means, count, amount)
        return replace(self, log_weights=self.log_weights - own)

    @cached_property
    def _likely(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Weight, mean and shape of the grid points that matter, by rising mean."""
        weights = np.exp(self.log_weights - self.log_weights.max())
        rows, columns = np.nonzero(weights > 1e-7)
        kept = weights[rows, columns]
        return kept / kept.sum(), self.means[rows], SHAPES[columns]

    @property
    def rate(self) -> float:
        """The mean rate's posterior median."""
        weights, means, _ = self._likely
        return float(means[np.searchsorted(weights.cumsum(), 0.5)])

    def chance_of(self, count: int, amount: float) -> float:
        """The probability that a negative slide shows this many detections or more."""
        from scipy.special import betainc

        if count <= 0:
            return 1.0
        weights, means, shapes = self._likely
        expected = means * amount
        return min(1.0, float(weights @ betainc(count, shapes, expected / (expected + shapes))))

    def threshold(self, amount: float, specificity: float) -> int:
        """The lowest count that negative slides reach with probability 1 - specificity or less."""
        low, high = 0, 1
        while self.chance_of(high, amount) > 1 - specificity:
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            if self.chance_of(middle, amount) > 1 - specificity:
                low = middle
            else:
                high = middle
        return high

    def draw_rates(self, rng: np.random.Generator, draws: int) -> np.ndarray:
        """False-positive rates of new slides."""
        weights, means, shapes = self._likely
        picked = np.searchsorted(weights.cumsum(), (np.arange(draws) + 0.5) / draws)
        return rng.gamma(shapes[picked], means[picked] / shapes[picked])


def _log_likelihood(means: np.ndarray, count: int, amount: float) -> np.ndarray:
    from scipy.special import gammaln

    expected = means[:, None] * amount
    ways = gammaln(count + SHAPES) - gammaln(SHAPES) - gammaln(count + 1)
    return ways - SHAPES * np.log1p(expected / SHAPES) - count * np.log1p(SHAPES / expected)
