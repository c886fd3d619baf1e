"""What the cascade measures in a thumbnail."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.images import Image
from core.method import Extractor
from detection.colour import clipped_share, mean_colour
from detection.mask import DEFAULT_MASK, MaskedObject, MaskSetting, apply_mask, prepare
from detection.polar import Transform, polar_image
from detection.symmetry import Measure, angular_variance, cumulative_sums, perimeter_per_area

MAX_FREQUENCY = 30
SCALARS = 5
COLUMNS = SCALARS + MAX_FREQUENCY


class Measurements(NamedTuple):
    """Objects under one mask, an entry each. All are zero where the mask is empty."""

    asymmetry: np.ndarray
    hue: np.ndarray
    purity: np.ndarray
    area: np.ndarray
    clipped_share: np.ndarray
    curves: np.ndarray  # (objects, MAX_FREQUENCY): cumulSum(1), cumulSum(2), ...

    def take(self, chosen: np.ndarray) -> "Measurements":
        return Measurements(*(column[chosen] for column in self))


@dataclass(frozen=True)
class CascadeFeatures(Extractor):
    """A row per mask, which `unpack` reads."""

    masks: tuple[MaskSetting, ...] = (DEFAULT_MASK,)
    transform: Transform = "direct"
    symmetry: Measure = "fft"

    def __call__(self, image: Image) -> np.ndarray:
        thumbnail = prepare(image)
        rows = np.zeros((len(self.masks), COLUMNS), np.float32)
        for index, mask in enumerate(self.masks):
            if found := apply_mask(thumbnail, mask.threshold(thumbnail.background)):
                self._measure(found, rows[index])
        return rows

    def _measure(self, found: MaskedObject, row: np.ndarray) -> None:
        polar = polar_image(found, self.transform)
        if self.symmetry == "angular-variance":
            row[0] = angular_variance(polar)
        elif self.symmetry == "perimeter-area":
            row[0] = perimeter_per_area(found.mask)
        colours = found.colours
        row[1:SCALARS] = *mean_colour(colours), len(colours), clipped_share(colours)
        row[SCALARS:] = cumulative_sums(polar)[:MAX_FREQUENCY]

    def unpack(self, rows: np.ndarray, frequency: int) -> Measurements:
        """`rows` has one row per object, all of the same mask."""
        asymmetry, hue, purity, area, clipped = rows[:, :SCALARS].T
        curves = rows[:, SCALARS:]
        if self.symmetry == "fft":
            asymmetry = curves[:, frequency - 1]
        return Measurements(asymmetry, hue, purity, area, clipped, curves)
