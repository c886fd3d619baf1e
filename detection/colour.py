"""Hue and purity (the hemozoin paper's section 4). Both lie in [0, 1], and hue is a circle."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

# Just under the white level: 10 bits shifted up into 16 end at 0.999.
CLIPPED = 0.998


def hue_and_purity(colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per row of (n, 3) float32 RGB, n > 0. Grey has hue 0 and purity 0."""
    hsv = cv2.cvtColor(colours[None], cv2.COLOR_RGB2HSV)[0]
    return hsv[:, 0] / 360, hsv[:, 1]


def colour_statistics(objects: Sequence[np.ndarray]) -> np.ndarray:
    """A row per object of (n, 3) pixels, n > 0: mean hue, mean purity and clipped share.

    The means leave out white pixels, and are 0 if all are. A pixel is clipped when any channel
    reaches the white level.
    """
    # Converted one by one: OpenCV may round the end of a row differently, and an object's
    # features must not depend on the company it is in.
    planes = [cv2.cvtColor(colours[None], cv2.COLOR_RGB2HSV) for colours in objects]
    degrees, purity, value = cv2.split(np.concatenate(planes, axis=1))
    tinted = value * (1 - purity) < CLIPPED
    purity *= tinted
    angle = degrees * (math.tau / 360)
    # A grey pixel's hue of 0 is a convention, and must not count as red.
    has_hue = purity > 0
    terms = np.cos(angle) * has_hue, np.sin(angle) * has_hue, purity, tinted, value >= CLIPPED
    sizes = np.array([len(colours) for colours in objects])
    sums = np.add.reduceat(np.concatenate(terms), sizes.cumsum() - sizes, axis=1)
    x, y, purities, counts, clipped = sums
    hues = np.arctan2(y, x, dtype=float) / math.tau % 1
    return np.stack([hues, purities / np.maximum(counts, 1), clipped / sizes], 1)


def mean_hue(hue: np.ndarray, weights: np.ndarray) -> float:
    """The mean on the circle, or 0 without any weight."""
    angle = hue * math.tau
    return math.atan2(np.sin(angle) @ weights, np.cos(angle) @ weights) / math.tau % 1


def hue_difference(hue: np.ndarray, origin: np.ndarray | float) -> np.ndarray:
    """The short way round from `origin`, in [-0.5, 0.5)."""
    return (hue - origin + 0.5) % 1 - 0.5


def clipped_share(colours: np.ndarray) -> float:
    return float(colour_statistics([colours])[0, 2])
