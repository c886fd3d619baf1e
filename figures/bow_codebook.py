"""Visual words: a k-means codebook of SIFT descriptors, and each figure's word counts."""

import math
import warnings
from collections.abc import Sequence

import numpy as np

SAMPLE_SIZE = 30_000
ROUNDS = 8


def sample_descriptors(features: Sequence[np.ndarray], seed: int) -> np.ndarray:
    """Up to about SAMPLE_SIZE descriptors, the same number from each figure that has enough."""
    rng = np.random.default_rng(seed)
    each = math.ceil(SAMPLE_SIZE / len(features))
    return np.concatenate([own[rng.permutation(len(own))[:each]] for own in features])


def fit_codebook(descriptors: np.ndarray, words: int, seed: int) -> np.ndarray:
    """(words, 128) uint8 centres, by k-means from randomly chosen descriptors.

    With too few descriptors each becomes a word, and the spare words are never counted.
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    if len(descriptors) <= words:
        return np.resize(descriptors, (words, 128))
    kmeans = KMeans(words, init="random", n_init=1, max_iter=ROUNDS, tol=0, random_state=seed)
    # Repeated descriptors can leave fewer distinct centres than words, which does no harm.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        kmeans.fit(descriptors.astype(np.float32))
    return kmeans.cluster_centers_.round().astype(np.uint8)


class Codebook:
    """Finds each descriptor's nearest word.

    Descriptors and centres are bytes, so float32 sums are exact, and every machine agrees.
    """

    def __init__(self, centres: np.ndarray) -> None:
        self.centres = centres.astype(np.float32)
        # The nearest centre c maximises d·c - |c|²/2: one product, given a 1 after each d.
        self._weights = np.vstack([self.centres.T, -(self.centres**2).sum(1) / 2])

    def words(self, descriptors: np.ndarray) -> np.ndarray:
        extended = np.ones((len(descriptors), 129), np.float32)
        extended[:, :128] = descriptors
        return (extended @ self._weights).argmax(1)

    def counts(self, features: Sequence[np.ndarray]) -> np.ndarray:
        """(figures, words): how often each word occurs in each figure."""
        counts = np.empty((len(features), len(self.centres)), np.float32)
        for row, descriptors in zip(counts, features, strict=True):
            row[:] = np.bincount(self.words(descriptors), minlength=len(row))
        return counts


def frequencies(counts: np.ndarray) -> np.ndarray:
    """Rows that sum to 1, or stay 0 for a figure without keypoints."""
    return counts / np.maximum(counts.sum(1, keepdims=True), 1)


def word_vectors(counts: np.ndarray) -> np.ndarray:
    """Square roots of frequencies, so that a few common words don't decide every distance."""
    return np.sqrt(frequencies(counts))
