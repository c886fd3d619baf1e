"""The cascade's two stages and their thresholds (the hemozoin paper's section 5)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.cascade_features import Measurements
from detection.clusters import Clusters
from detection.sensitivity import tightest_threshold


@dataclass(frozen=True)
class Stages:
    """Colour clusters, and where the training positives fell: all that the thresholds need."""

    clusters: Clusters
    asymmetries: np.ndarray  # of the positives whose mask is not empty
    distances: np.ndarray  # of the same positives
    positives: int  # those with an empty mask too: they count as missed

    @classmethod
    def fit(cls, clusters: Clusters, positives: Measurements) -> Self:
        seen = positives.take(positives.area > 0)
        return cls(clusters, seen.asymmetry, colour_distance(clusters, seen), len(positives.area))

    def asymmetry_threshold(self, fft_sensitivity: float) -> float:
        """Eq. 7."""
        return tightest_threshold(self.asymmetries, fft_sensitivity, self.positives)

    def distance_threshold(self, fft_sensitivity: float, sensitivity: float) -> float:
        """Eq. 8."""
        passed = self.asymmetries >= self.asymmetry_threshold(fft_sensitivity)
        return -tightest_threshold(-self.distances[passed], sensitivity, self.positives)

    def threshold(self, fft_sensitivity: float, sensitivity: float) -> float:
        """The score at the colour threshold."""
        return 1 / (1 + self.distance_threshold(fft_sensitivity, sensitivity))

    def scores(self, objects: Measurements, fft_sensitivity: float) -> np.ndarray:
        """One number that reaches `threshold` exactly when both stages pass (eq. 6).

        Past the first stage it is 1 / (1 + colour distance), above 0. Objects that the first stage
        rejects lie in [-1, 0), the higher the nearer they came in shape and colour. An empty mask
        scores -1.
        """
        cut = self.asymmetry_threshold(fft_sensitivity)
        nearness = 1 / (1 + colour_distance(self.clusters, objects))
        rejected = nearness * objects.asymmetry / (cut or 1) - 1
        scores = np.where(objects.asymmetry >= cut, nearness, rejected)
        return np.where(objects.area > 0, scores, -1.0)


def colour_distance(clusters: Clusters, objects: Measurements) -> np.ndarray:
    """Mahalanobis distance to the nearest cluster."""
    nearest = clusters.distances(objects.hue, objects.purity).min(1)
    # Single precision leaves room for different distances to get different scores.
    return nearest.astype(np.float32).astype(float)
