"""Hemozoin's clusters in the plane of hue and purity (the paper's section 4)."""

import warnings
from typing import NamedTuple

import numpy as np

from detection.colour import hue_difference, mean_hue

# Added to each variance, so that identical colours still make a cluster: about one 8-bit step.
LEAST_VARIANCE = 0.004**2


class Clusters(NamedTuple):
    means: np.ndarray  # (clusters, 2): hue, purity
    covariances: np.ndarray  # (clusters, 2, 2)

    def distances(self, hue: np.ndarray, purity: np.ndarray) -> np.ndarray:
        """(objects, clusters) Mahalanobis distances."""
        offsets = np.stack(
            [hue_difference(hue[:, None], self.means[:, 0]), purity[:, None] - self.means[:, 1]], 2
        )
        precisions = np.linalg.inv(self.covariances)
        return np.sqrt(np.einsum("nki,kij,nkj->nk", offsets, precisions, offsets))

    def ellipses(self, distance: float, points: int = 91) -> np.ndarray:
        """(clusters, points, 2) closed outlines at `distance`. Hue may run past 0 or 1."""
        angle = np.linspace(0, 2 * np.pi, points)
        circle = distance * np.stack([np.cos(angle), np.sin(angle)])
        return self.means[:, None] + (np.linalg.cholesky(self.covariances) @ circle).swapaxes(1, 2)


def fit_clusters(hue: np.ndarray, purity: np.ndarray, count: int, seed: int) -> Clusters:
    """Expectation-maximisation, with the hue circle cut opposite the mean hue."""
    origin = mean_hue(hue, np.ones(len(hue)))
    points = np.c_[hue_difference(hue, origin), purity].astype(float)
    if count == 1:
        means = points.mean(0)[None]
        covariances = (np.cov(points.T, bias=True) + LEAST_VARIANCE * np.eye(2))[None]
    else:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        mixture = GaussianMixture(
            count, reg_covar=LEAST_VARIANCE, init_params="k-means++", n_init=2, random_state=seed
        )
        # EM that is still creeping after its last round has usable clusters all the same.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture.fit(points)
        means, covariances = mixture.means_, mixture.covariances_
    return Clusters(np.c_[(means[:, 0] + origin) % 1, means[:, 1]], covariances)
