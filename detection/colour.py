"""Hue and purity (the hemozoin paper's section 4). Both lie in [0, 1], and hue is a circle."""

import math

import cv2
import numpy as np

# Just under the white level: 10 bits shifted up into 16 end at 0.999.
CLIPPED = 0.998


def hue_and_purity(colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per row of (n, 3) float32 RGB, n > 0. Grey has hue 0 and purity 0."""
    hsv = cv2.cvtColor(colours[None], cv2.COLOR_RGB2HSV)[0]
    return hsv[:, 0] / 360, hsv[:, 1]


def mean_colour(colours: np.ndarray) -> tuple[float, float]:
    """Mean hue and purity of the pixels that are not white; (0, 0) if all are."""
    red, green, blue = colours.T
    tinted = np.minimum(np.minimum(red, green), blue) < CLIPPED
    count = np.count_nonzero(tinted)
    if not count:
        return 0.0, 0.0
    hue, purity = hue_and_purity(colours)
    purity = purity * tinted
    # A grey pixel's hue of 0 is a convention, and must not count as red.
    return mean_hue(hue, np.sign(purity)), float(purity.sum() / count)


def mean_hue(hue: np.ndarray, weights: np.ndarray) -> float:
    """The mean on the circle, or 0 without any weight."""
    angle = hue * math.tau
    return math.atan2(np.sin(angle) @ weights, np.cos(angle) @ weights) / math.tau % 1


def hue_difference(hue: np.ndarray, origin: np.ndarray | float) -> np.ndarray:
    """The short way round from `origin`, in [-0.5, 0.5)."""
    return (hue - origin + 0.5) % 1 - 0.5


def clipped_share(colours: np.ndarray) -> float:
    """The share of (n, 3) pixels, n > 0, that reach the white level in any channel."""
    red, green, blue = colours.T
    return np.count_nonzero(np.maximum(np.maximum(red, green), blue) >= CLIPPED) / len(colours)
