"""What the cascade measures in a thumbnail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.images import Image
from core.method import Extractor
from detection.colour import colour_statistics
from detection.mask import DEFAULT_MASK, MaskedObject, MaskSetting, apply_mask, prepare
from detection.polar import Transform, polar_image
from detection.symmetry import Measure, angular_variance, cumulative_sums, perimeter_per_area

MAX_FREQUENCY = 30
SCALARS = 5
COLUMNS = SCALARS + MAX_FREQUENCY
# Each step runs over a batch in turn. One this small stays in the processor's cache.
BATCH_PIXELS = 2**17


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

    version = 2

    masks: tuple[MaskSetting, ...] = (DEFAULT_MASK,)
    transform: Transform = "direct"
    symmetry: Measure = "fft"

    def __call__(self, image: Image) -> np.ndarray:
        return self.many([image])[0]

    def many(self, images: Sequence[Image]) -> list[np.ndarray]:
        rows = np.zeros((len(images), len(self.masks), COLUMNS), np.float32)
        largest = max((image.pixels.size // 3 for image in images), default=0)
        step = BATCH_PIXELS // (largest + 1) + 1
        for start in range(0, len(images), step):
            batch = list(enumerate(map(prepare, images[start : start + step]), start))
            for row, mask in enumerate(self.masks):
                masked = {
                    index: found
                    for index, thumbnail in batch
                    if (found := apply_mask(thumbnail, mask.threshold(thumbnail.background)))
                }
                if masked:
                    rows[list(masked), row] = self._measure(list(masked.values()))
        return list(rows)

    def _measure(self, objects: list[MaskedObject]) -> np.ndarray:
        polars = [polar_image(found, self.transform) for found in objects]
        if self.symmetry == "angular-variance":
            asymmetry = [angular_variance(polar) for polar in polars]
        elif self.symmetry == "perimeter-area":
            asymmetry = [perimeter_per_area(found.mask) for found in objects]
        else:
            asymmetry = [0] * len(objects)  # `unpack` reads it off the curve, at any frequency.
        colours = [found.colours for found in objects]
        areas = [len(pixels) for pixels in colours]
        curves = cumulative_sums(polars)[:, :MAX_FREQUENCY]
        return np.column_stack([asymmetry, areas, colour_statistics(colours), curves])

    def unpack(self, rows: np.ndarray, frequency: int) -> Measurements:
        """`rows` has one row per object, all of the same mask."""
        asymmetry, area, hue, purity, clipped = rows[:, :SCALARS].T
        curves = rows[:, SCALARS:]
        if self.symmetry == "fft":
            asymmetry = curves[:, frequency - 1]
        return Measurements(asymmetry, hue, purity, area, clipped, curves)
