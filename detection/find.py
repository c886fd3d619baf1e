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
from detection.find_outline import distinct, outline

__all__ = ["DEFAULT_OBJECT_SIZE", "cut_thumbnail", "find_objects", "match_boxes"]

# Every field is resampled until an object is this many pixels wide. Lengths below are in those.
WORKING_SIZE = 6
LINE_SAMPLES = (3.4, 5.8)
LINE_DIRECTIONS = 8
RAY_SAMPLES = (2.4, 3.4, 4.4, 5.4)
RAYS = 24
MOATS = (8, 11)
PEAK_BLUR = 1.15
PEAK_SPACING = 3
NOISE_TILE = 60
LEVEL_STEP = 2.5
# Two sums of R, G and B are searched apart. The first sees every colour. The second lifts blue,
# the colour of hemozoin, above white and green rims, but would lose a white object on a blue one.
VIEWS = ((1 / 3, 1 / 3, 1 / 3), (-2, 1.5, 1.5))
# A peak must pass this many times the noise, and this share of the light beneath it.
MIN_SIGNAL_TO_NOISE = 10
MIN_CONTRAST = 0.06
# Shares of a peak's height.
MAX_RIDGE = 0.36
MAX_MOAT = 0.3


def find_objects(image: Image, object_size: int | None = None) -> np.ndarray:
    """(n, 4) integer boxes x0, y0, x1, y1 (exclusive), from top to bottom.

    `object_size` is an object's typical diameter in pixels.
    """
    size = checked_size(object_size)
    if min(image.pixels.shape[:2]) < size:
        return np.zeros((0, 4), int)
    # A noiseless image still has rounding steps.
    step = 1 if image.pixels.dtype.kind in "ui" else image.white / 4096
    searches = [_search(view, 0.3 * step) for view in _views(image.pixels, size / WORKING_SIZE)]
    boxes, heights = (np.concatenate(parts) for parts in zip(*searches, strict=True))
    boxes = distinct(boxes[np.argsort(-heights, kind="stable")]) * size / WORKING_SIZE

    limits = np.tile(image.pixels.shape[1::-1], 2)
    boxes = np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).clip(0, limits).astype(int)
    boxes = boxes[(boxes[:, :2] < boxes[:, 2:]).all(1)]
    return boxes[np.lexsort((boxes[:, 0], boxes[:, 1]))]


def _views(pixels: np.ndarray, shrink: float) -> list[np.ndarray]:
    how = cv2.INTER_AREA if shrink >= 1 else cv2.INTER_LINEAR
    small = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=how)
    small = small.astype(np.float32)
    if small.ndim == 2:
        return [small]
    return [cv2.transform(small, np.array([weights])) for weights in VIEWS]


def _search(grey: np.ndarray, least_noise: float) -> tuple[np.ndarray, np.ndarray]:
    """The box and the height of each peak in one view."""
    smooth = _blurred(grey, 0.5)
    background = _line_level(smooth)
    cv2.min(cv2.max(background, _local_level(smooth), background), smooth, background)
    residue = cv2.subtract(smooth, background, smooth)
    floor = _noise(grey, least_noise)
    floor *= MIN_SIGNAL_TO_NOISE
    background *= MIN_CONTRAST
    height = _blurred(residue, PEAK_BLUR)
    peaks = _peaks(height, cv2.max(floor, background, floor))
    peaks = peaks[_stands_alone(_blurred(residue, 0.7), peaks)]
    return outline(residue, peaks), height[peaks[:, 1], peaks[:, 0]]


def _blurred(grey: np.ndarray, sigma: float) -> np.ndarray:
    side = 2 * int(np.ceil(2 * sigma)) + 1
    return cv2.GaussianBlur(grey, (side, side), sigma)


def _line_level(grey: np.ndarray) -> np.ndarray:
    """At each pixel, the highest level that some line through it keeps on both sides."""
    radii = np.array(LINE_SAMPLES)
    margin = round(radii.max())
    padded = cv2.copyMakeBorder(grey, margin, margin, margin, margin, cv2.BORDER_REFLECT_101)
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
    """(x, y) of the local maxima above the floor."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * PEAK_SPACING + 1,) * 2)
    is_peak = (height >= cv2.dilate(height, disc)) & (height > floor)
    y, x = np.divmod(np.flatnonzero(is_peak), height.shape[1])
    return np.stack([x, y], 1)


def _stands_alone(residue: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """False for a peak on a ridge that was too curved for a line, such as a small cell's rim.

    There two roughly opposite rays both stay high. So they do in a large object, but that has a
    dark moat all around it.
    """
    margin = max(MOATS)
    padded = np.pad(residue, margin)
    flat, width = padded.ravel(), padded.shape[1]
    at = (peaks + margin) @ (1, width)

    def around(radius: float, count: int) -> np.ndarray:
        angles = np.arange(count) * 2 * np.pi / count
        offsets = np.rint(radius * np.sin(angles)) * width + np.rint(radius * np.cos(angles))
        return flat.take(offsets.astype(int)[:, None] + at)

    rays = np.min([around(radius, RAYS) for radius in RAY_SAMPLES], 0)
    facing = np.max([np.roll(rays, turn, 0) for turn in range(3 * RAYS // 8, RAYS // 2 + 1)], 0)
    ridge = np.minimum(rays, facing).max(0)
    top = np.maximum(flat[at], around(1, 8).max(0))
    moat = np.min([around(radius, 2 * RAYS).max(0) for radius in MOATS], 0)
    return (ridge < MAX_RIDGE * top) | (moat < MAX_MOAT * top)
