"""Find the compact bright objects in a dark-field image.

Light that goes on along a line to both sides of a pixel is background: uneven illumination,
halos and most of each cell rim. Peaks in the residue are objects, unless they are faint or a
ridge runs through them. Thresholds are relative to the field itself, so that exposure and bit
depth don't change the result.
"""

import cv2
import numpy as np

from core.images import Image
from detection.find_boxes import DEFAULT_OBJECT_SIZE, checked_size, cut_thumbnail, match_boxes
from detection.find_outline import outline

__all__ = ["DEFAULT_OBJECT_SIZE", "cut_thumbnail", "find_objects", "match_boxes"]

# Every field is resampled until an object is this many pixels wide. Lengths below are in those.
WORKING_SIZE = 6
LINE_SAMPLES = (3.4, 5.8)
LINE_DIRECTIONS = 12
RAY_SAMPLES = (2.4, 3.4, 4.4, 5.4)
RAYS = 24
MOATS = (8, 11)
PEAK_BLUR = 1.3
PEAK_SPACING = 3
NOISE_TILE = 60
LEVEL_STEP = 2.5
# Brightness is the higher of two sums of R, G and B. The first sees every colour, and the second
# lifts blue, the colour of hemozoin, above white and green rims.
CHANNEL_WEIGHTS = ((1 / 3, 1 / 3, 1 / 3), (-0.3, 0.5, 0.8))
# A peak must pass this many times the noise, and this share of the light beneath it.
MIN_SIGNAL_TO_NOISE = 10
MIN_CONTRAST = 0.06
# Shares of a peak's height.
MAX_RIDGE = 0.42
MAX_MOAT = 0.3


def find_objects(image: Image, object_size: int | None = None) -> np.ndarray:
    """(n, 4) integer boxes x0, y0, x1, y1 (exclusive), from top to bottom.

    `object_size` is an object's typical diameter in pixels.
    """
    size = checked_size(object_size)
    if min(image.pixels.shape[:2]) < size:
        return np.zeros((0, 4), int)
    grey = _working_image(image.pixels, size / WORKING_SIZE)
    smooth = _blurred(grey, 0.5)
    background = np.minimum(np.maximum(_line_level(smooth), _local_level(smooth)), smooth)
    residue = smooth - background

    # A noiseless image still has rounding steps.
    step = 1 if image.pixels.dtype.kind in "ui" else image.white / 4096
    floor = np.maximum(MIN_SIGNAL_TO_NOISE * _noise(grey, 0.3 * step), MIN_CONTRAST * background)
    peaks = _peaks(_blurred(residue, PEAK_BLUR), floor)
    peaks = peaks[_stands_alone(_blurred(residue, 0.7), peaks)]
    boxes = outline(residue, peaks) * size / WORKING_SIZE

    limits = np.tile(image.pixels.shape[1::-1], 2)
    boxes = np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).clip(0, limits).astype(int)
    boxes = boxes[(boxes[:, :2] < boxes[:, 2:]).all(1)]
    return boxes[np.lexsort((boxes[:, 0], boxes[:, 1]))]


def _working_image(pixels: np.ndarray, shrink: float) -> np.ndarray:
    how = cv2.INTER_AREA if shrink >= 1 else cv2.INTER_LINEAR
    small = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=how)
    small = small.astype(np.float32)
    if small.ndim == 2:
        return small
    return cv2.max(*(cv2.transform(small, np.array([weights])) for weights in CHANNEL_WEIGHTS))


def _blurred(grey: np.ndarray, sigma: float) -> np.ndarray:
    side = 2 * int(np.ceil(2 * sigma)) + 1
    return cv2.GaussianBlur(grey, (side, side), sigma)


def _line_level(grey: np.ndarray) -> np.ndarray:
    """At each pixel, the highest level that some line through it keeps on both sides."""
    radii = np.array(LINE_SAMPLES)
    margin = round(radii.max())
    padded = np.pad(grey, margin, "reflect")
    height, width = grey.shape
    background, lowest = np.full_like(grey, -np.inf), np.empty_like(grey)
    for angle in np.arange(LINE_DIRECTIONS) * np.pi / LINE_DIRECTIONS:
        offsets = np.rint(np.outer([*radii, *-radii], [np.sin(angle), np.cos(angle)])).astype(int)
        first, *others = (padded[y : y + height, x : x + width] for y, x in offsets + margin)
        for other in others:
            first = cv2.min(first, other, lowest)
        cv2.max(background, lowest, background)
    return background


def _local_level(grey: np.ndarray) -> np.ndarray:
    """A median over two object sizes: the glow of a small cell, too short for a line."""
    size = [max(1, round(side / LEVEL_STEP)) for side in grey.shape[::-1]]
    return cv2.resize(cv2.medianBlur(cv2.resize(grey, size), 5), grey.shape[::-1])


def _noise(grey: np.ndarray, least: float) -> np.ndarray:
    """The median fine-grained variation around each pixel, which objects hardly move."""
    detail = cv2.absdiff(grey, _blurred(grey, 0.9))[::2, ::2]
    rows, columns = (max(1, round(side / NOISE_TILE)) for side in grey.shape)
    tall, wide = detail.shape[0] // rows, detail.shape[1] // columns
    tiles = detail[: rows * tall, : columns * wide].reshape(rows, tall, columns, wide)
    ranked = np.sort(tiles.swapaxes(1, 2).reshape(rows, columns, -1))
    return cv2.resize(np.maximum(ranked[..., tall * wide // 2], least), grey.shape[::-1])


def _peaks(height: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """(x, y) of the local maxima above the floor, highest first."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * PEAK_SPACING + 1,) * 2)
    is_peak = (height >= cv2.dilate(height, disc)) & (height > floor)
    y, x = np.divmod(np.flatnonzero(is_peak), height.shape[1])
    return np.stack([x, y], 1)[np.argsort(-height[y, x], kind="stable")]


def _stands_alone(residue: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """False for a peak on a ridge that was too curved for a line, such as a small cell's rim.

    There two roughly opposite rays both stay high. So they do in a large object, but that has a
    dark moat all around it.
    """
    margin = max(MOATS)
    flat, width = np.pad(residue, margin).ravel(), residue.shape[1] + 2 * margin
    at = (peaks + margin) @ (1, width)

    def around(radius: float, count: int) -> np.ndarray:
        angles = np.arange(count) * 2 * np.pi / count
        offsets = np.rint(radius * np.sin(angles)) * width + np.rint(radius * np.cos(angles))
        return flat[offsets.astype(int)[:, None] + at]

    rays = np.min([around(radius, RAYS) for radius in RAY_SAMPLES], 0)
    facing = np.max([np.roll(rays, turn, 0) for turn in range(3 * RAYS // 8, RAYS // 2 + 1)], 0)
    ridge = np.minimum(rays, facing).max(0)
    top = np.maximum(flat[at], around(1, 8).max(0))
    moat = np.min([around(radius, 2 * RAYS).max(0) for radius in MOATS], 0)
    return (ridge < MAX_RIDGE * top) | (moat < MAX_MOAT * top)
