"""Pictures that are the same, or nearly so."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor
from core.splits import link

BITS = 256
NEAR_BITS = 20
# Up to these sides, any picture, or a dark square one, is taken for the thumbnail of an object.
SMALL_SIDE, DARK_SQUARE_SIDE = 128, 400
_SORTS, _KEY_BITS, _NEIGHBOURS = 24, 22, 3


@dataclass(frozen=True)
class Fingerprint(Extractor):
    """32 bytes: the signs of the lowest 16 x 16 cosine terms of the grey picture.

    One bright spot looks much like the next, and false pairs grow as the square of their number
    until they tie all slides together. So a thumbnail's grey levels are ranked first, which lets
    the noise of its background tell it apart. The price: JPEG changes that noise.
    """

    def __call__(self, image: Image) -> np.ndarray:
        if _is_thumbnail(image):
            # At full depth, where the noise is; rounded, so that a flat background stays tied.
            levels = _shrunk(image.unit())
            _, level_of, counts = np.unique(
                np.round(levels * 65535), return_inverse=True, return_counts=True
            )
            grey = (np.cumsum(counts) - counts / 2)[level_of].astype(np.float32) / 4
        else:
            grey = _shrunk(image.rgb8())
        # A little above zero, so that rounding can't flip the terms that symmetry cancels.
        return np.packbits(cv2.dct(grey)[:16, :16] > 0.01)


def _is_thumbnail(image: Image) -> bool:
    height, width = image.pixels.shape[:2]
    if max(height, width) <= SMALL_SIDE:
        return True
    return height == width <= DARK_SQUARE_SIDE and np.median(image.pixels) < image.white / 4


def _shrunk(pixels: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    return cv2.resize(grey.astype(np.float32), (32, 32), interpolation=cv2.INTER_AREA)


def duplicate_sets(fingerprints: np.ndarray) -> np.ndarray:
    """A set number for each row of (n, 32) uint8; near-duplicates share one.

    Rows are sorted by a few random bits, and neighbours compared, many times over. That finds
    nearly every close pair in time that grows as n log n.
    """
    rng = np.random.default_rng(0)
    words = np.ascontiguousarray(fingerprints).view(np.uint64)
    columns = np.ascontiguousarray(fingerprints.T)
    firsts, seconds = [], []
    for _ in range(_SORTS):
        key = np.zeros(len(words), np.uint32)
        for bit in rng.choice(BITS, _KEY_BITS, replace=False).tolist():
            key = key << 1 | columns[bit // 8] >> bit % 8 & 1
        order = np.argsort(key, kind="stable")
        ordered = words[order]
        for step in range(1, _NEIGHBOURS + 1):
            near = np.bitwise_count(ordered[step:] ^ ordered[:-step]).sum(1) <= NEAR_BITS
            firsts.append(order[step:][near])
            seconds.append(order[:-step][near])
    return link(len(words), np.concatenate(firsts), np.concatenate(seconds))
