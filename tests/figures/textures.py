"""Two kinds of picture that any of the paper's methods can tell apart."""

from functools import cache

import cv2
import numpy as np

from core.images import Image
from core.samples import Samples


def picture(kind, seed):
    """A strip of discs or of crosses, 64 x 512."""
    rng = np.random.default_rng(seed)
    pixels = np.full((64, 512), 255, np.uint8)
    for x in range(24, 500, 42):
        centre, size = (x, int(rng.integers(22, 42))), int(rng.integers(5, 10))
        if kind == "discs":
            cv2.circle(pixels, centre, size, 0, -1, cv2.LINE_AA)
        else:
            cv2.drawMarker(pixels, centre, 0, cv2.MARKER_CROSS, 3 * size, 2)
    return Image(pixels)


@cache
def _features(extractor, seed):
    return [extractor(picture(["discs", "crosses"][n % 2], seed + n)) for n in range(12)]


def labelled(method, seed=0):
    """Twelve strips; those with discs are positive."""
    numbers = np.arange(12)
    return Samples(_features(method.extractor, seed), [""] * 12, (), numbers % 2 == 0, numbers)


def fitted(cls, **values):
    method = cls(cls.settings_type.parse(values))
    method.fit(labelled(method), seed=0)
    return method
