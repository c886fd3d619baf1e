"""The adaptive mask and the object's centre (the hemozoin paper's section 2)."""

from typing import NamedTuple

import cv2
import numpy as np

from core.errors import GlintError
from core.images import Image

# Time and memory grow with the pixels, and a whole field is not one object.
MAX_SIDE = 2048


class MaskSetting(NamedTuple):
    """The constants of eq. 1. `mid_value` is a share of the white level."""

    alpha: float
    mid_value: float

    def threshold(self, background: float) -> float:
        return (1 - self.alpha) * background + self.alpha * self.mid_value


DEFAULT_MASK = MaskSetting(0.5, 0.4)


class Thumbnail(NamedTuple):
    """float32 pixels, where 1 is the white level."""

    rgb: np.ndarray
    grey: np.ndarray
    background: float


class MaskedObject(NamedTuple):
    """What a mask keeps, cut to its bounding box, whose top left corner is `origin` (x, y)."""

    mask: np.ndarray  # uint8: 1 where kept
    grey: np.ndarray  # zero outside the mask
    colours: np.ndarray  # (kept pixels, 3) RGB
    centre: tuple[float, float]  # x, y within the box; pixel centres are whole numbers
    origin: tuple[int, int]


# Luma would give blue, the colour of hemozoin, a ninth of the weight.
_EQUAL_WEIGHTS = np.full((1, 3), 1 / 3, np.float32)


def prepare(image: Image) -> Thumbnail:
    """Grey is the mean of the channels; the background is the median of the darker half."""
    if image.pixels.ndim != 3:
        raise GlintError("This image is greyscale, and hemozoin is told by colour. Use RGB images.")
    height, width = image.pixels.shape[:2]
    if max(height, width) > MAX_SIDE:
        raise GlintError(
            f"At {width}×{height} pixels this is too large for one object (at most {MAX_SIDE} a "
            "side). Find the objects in whole fields first."
        )
    rgb = image.unit()
    grey = cv2.transform(rgb, _EQUAL_WEIGHTS)
    ordered, quartile = grey.flatten(), grey.size // 4
    ordered.partition(quartile)
    return Thumbnail(rgb, grey, float(ordered[quartile]))


def apply_mask(thumbnail: Thumbnail, threshold: float) -> MaskedObject | None:
    """The pixels brighter than `threshold`, or None if there are none."""
    return cut_out(thumbnail, thumbnail.grey > threshold)


def cut_out(thumbnail: Thumbnail, kept: np.ndarray) -> MaskedObject | None:
    """The pixels where `kept`, centred on the weighted centroid of the largest piece."""
    x, y, width, height = cv2.boundingRect(kept.view(np.uint8))
    if not width:
        return None
    box = np.s_[y : y + height, x : x + width]
    mask = kept[box].view(np.uint8)
    grey = largest = cv2.copyTo(thumbnail.grey[box], mask)
    count, pieces = cv2.connectedComponents(mask)
    if count > 2:
        members = pieces[kept[box]]
        sizes = np.bincount(members)
        # Brightness settles a tie, the same way at every rotation.
        if np.count_nonzero(tied := sizes == sizes.max()) > 1:
            sizes = np.bincount(members, grey[kept[box]]) * tied
        largest = grey * (pieces == int(sizes.argmax()))
    moments = cv2.moments(largest)
    if not moments["m00"]:
        return None
    centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    colours = thumbnail.rgb.reshape(-1, 3).compress(kept.ravel(), axis=0)
    return MaskedObject(mask, grey, colours, centre, (x, y))
