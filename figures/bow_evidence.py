"""Why a bag of words said so: each keypoint's pull, and what the visual words look like."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.images import Image
from figures.bow import BowMethod
from figures.bow_codebook import Codebook, word_vectors
from figures.sift import find_keypoints

# A descriptor covers a square six times as wide as its keypoint.
PATCH_SIZES = 6


class Keypoint(NamedTuple):
    """Centre and diameter are in the image's own pixels."""

    x: float
    y: float
    size: float
    word: int
    # Toward compound above 0, toward single below. The figure's strongest is 1 or -1.
    pull: float


class Patch(NamedTuple):
    figure: int
    box: tuple[int, int, int, int]


def keypoint_pulls(method: BowMethod, image: Image) -> list[Keypoint]:
    """A word's pull is how far the fitted classifier's margin would fall if the figure lacked
    that word; its keypoints share it equally. Empty for a figure without keypoints."""
    places, descriptors = find_keypoints(image)
    if not len(places):
        return []
    codebook = Codebook(method.state["codebook"])
    words = codebook.words(descriptors)
    present, place_of, counts = np.unique(words, return_inverse=True, return_counts=True)
    # Row 0 is the whole figure, and each further row lacks one word.
    variants = np.zeros((len(present) + 1, len(codebook.centres)), np.float32)
    variants[:, present] = counts
    variants[np.arange(1, len(variants)), present] = 0
    margins = method.margin(word_vectors(variants))
    pulls = (margins[0] - margins[1:]) / counts
    pulls /= np.abs(pulls).max() or 1
    rows = zip(places.tolist(), words.tolist(), pulls[place_of].tolist(), strict=True)
    return [Keypoint(x, y, size, word, pull) for (x, y, size), word, pull in rows]


def word_patches(
    method: BowMethod,
    loaders: Sequence[Callable[[], Image]],
    per_word: int = 6,
    most_figures: int = 80,
) -> list[list[Patch]]:
    """For each word of the fitted method, its most typical patches, each from another figure.

    Reads at most `most_figures`, evenly spread over `loaders`, which `Patch.figure` indexes.
    A word that none of them holds has no patches.
    """
    codebook = Codebook(method.state["codebook"])
    found: list[list[tuple[float, Patch]]] = [[] for _ in codebook.centres]
    count = min(most_figures, len(loaders))
    for figure in (step * len(loaders) // count for step in range(count)):
        image = loaders[figure]()
        places, descriptors = find_keypoints(image)
        words = codebook.words(descriptors)
        distances = np.linalg.norm(descriptors - codebook.centres[words], axis=1)
        order = distances.argsort()
        for best in order[np.unique(words[order], return_index=True)[1]]:
            found[words[best]].append((distances[best], Patch(figure, _box(places[best], image))))
    return [[patch for _, patch in sorted(own)[:per_word]] for own in found]


def _box(place: np.ndarray, image: Image) -> tuple[int, int, int, int]:
    centre, reach = place[:2], place[2] * PATCH_SIZES / 2
    x0, y0 = np.maximum(np.floor(centre - reach), 0)
    x1, y1 = np.minimum(np.ceil(centre + reach), image.pixels.shape[1::-1])
    return int(x0), int(y0), int(x1), int(y1)
