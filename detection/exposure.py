"""Over-exposure: clipping moves hemozoin out of its colour cluster (the paper's section 4.1)."""

from dataclasses import dataclass

import numpy as np

from core.images import Image
from core.method import Extractor
from detection.colour import clipped_share
from detection.mask import DEFAULT_MASK, apply_mask, prepare

OVER_EXPOSED = "over-exposed"
EMPTY_MASK = "empty mask"

# Three standard deviations, in median absolute deviations.
SPREADS = 3 * 1.4826
# Where training positives never clip, a stray clipped pixel still changes no colour.
LEAST_MARGIN = 0.1


@dataclass(frozen=True)
class ClippedShare(Extractor):
    """One number: the share of pixels under the default mask that clip in any channel."""

    def __call__(self, image: Image) -> np.ndarray:
        thumbnail = prepare(image)
        found = apply_mask(thumbnail, DEFAULT_MASK.threshold(thumbnail.background))
        return np.array([clipped_share(found.colours) if found else 0], np.float32)


def exposure_limit(shares_of_training_positives: np.ndarray) -> float:
    """An object is over-exposed when its clipped share is above this.

    Built on medians, so that an over-exposed slide among the positives (a quarter of the paper's)
    can't raise the limit over itself.
    """
    shares = np.ravel(shares_of_training_positives)
    if not len(shares):
        return LEAST_MARGIN
    usual = np.median(shares)
    margin = max(SPREADS * np.median(np.abs(shares - usual)), LEAST_MARGIN)
    return min(float(usual + margin), 1.0)


def object_flags(areas: np.ndarray, shares: np.ndarray, limit: float) -> list[str]:
    return np.select([areas == 0, shares > limit], [EMPTY_MASK, OVER_EXPOSED], "").tolist()
