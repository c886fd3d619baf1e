"""Pictures that are the same, or the same but for size, compression or brightness."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor
from core.splits import link

BITS = 256
NEAR_BITS = 20
_SORTS, _KEY_BITS, _NEIGHBOURS = 24, 22, 3


@dataclass(frozen=True)
class Fingerprint(Extractor):
    """32 bytes: the signs of the lowest 16 x 16 cosine terms of the grey picture."""

    def __call__(self, image: Image) -> np.ndarray:
        grey = cv2.cvtColor(image.rgb8(), cv2.COLOR_RGB2GRAY).astype(np.float32)
        terms = cv2.dct(cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA))[:16, :16]
        # A little above zero, so that rounding can't flip the terms that symmetry cancels.
        return np.packbits(terms > 0.01)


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
