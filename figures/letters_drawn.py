"""Read the letters drawn in the corners of panels, by matching their shapes to a few fonts."""

from functools import cache
from string import ascii_letters

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

_SIDE = 16  # Shapes are compared at this size.
_CORNER_PIXELS = 160  # Larger corners are shrunk to this.
_LEAST_MATCH = 0.72
# A shape may be a letter that it matches this much less well than its best.
_NEAR_BEST = 0.04
_CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))


def read_letters(grey: np.ndarray, boxes: np.ndarray) -> dict[int, int]:
    """By panel, the place of its letter in the alphabet, for the panels that clearly show one.

    A figure's letters share a corner, a case and roughly a size, and none comes twice. That
    tells them from the other text in the panels.
    """
    count = len(boxes)
    best: dict[int, int] = {}
    for corner in _CORNERS:
        shapes = [_shapes(grey, box, corner) for box in boxes]
        heights = {round(np.log(height) * 8) for panel in shapes for height, _ in panel}
        for size in sorted(heights | {height - 1 for height in heights}, reverse=True):
            for first in (0, 26):
                seen = np.zeros((count, count), bool)
                for index, panel in enumerate(shapes):
                    for height, fits in panel:
                        # Small letters differ in height, as "a" and "b" do.
                        if abs(np.log(height) * 8 - size) <= (1 if first else 2):
                            seen[index] |= fits[first : first + count]
                read = _unambiguous(seen)
                best = read if len(read) > len(best) else best
        if len(best) == count:
            break
    return best


def _unambiguous(seen: np.ndarray) -> dict[int, int]:
    """Settle the panels with one possible letter, which may leave others with one."""
    read: dict[int, int] = {}
    while True:
        certain = seen & (seen.sum(axis=1) == 1)[:, None]
        certain &= certain.sum(axis=0) == 1
        if not certain.any():
            return read
        for panel, letter in np.argwhere(certain).tolist():
            read[panel] = letter
            seen[panel] = seen[:, letter] = False


def _shapes(
    grey: np.ndarray, box: np.ndarray, corner: tuple[int, int]
) -> list[tuple[float, np.ndarray]]:
    """The lone marks in a panel's corner: each one's height, and which letters it could be."""
    x0, y0, x1, y1 = box
    reach = max(24, round(0.09 * max(grey.shape)))
    reach, margin = min(reach, (x1 - x0) // 2 + 8, (y1 - y0) // 2 + 8), reach // 10
    left = x1 - reach if corner[0] else x0 - margin
    top = y1 - reach if corner[1] else y0 - margin
    patch = grey[
        max(0, top) : max(0, top + reach + margin), max(0, left) : max(0, left + reach + margin)
    ]
    if min(patch.shape) < 8:
        return []
    # Enlarging keeps the thin strokes of small print connected.
    scale = min(2, _CORNER_PIXELS / max(patch.shape))
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=method)
    shapes = []
    for ink in (patch < 90, patch < 160, patch > 200):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
        x, y, width, height, _ = stats[1:].T
        inside = (x + width < ink.shape[1]) & (y + height < ink.shape[0])
        fitting = inside & (height >= 10) & (width < 1.6 * height) & (width > 0.1 * height)
        for i in np.flatnonzero(fitting).tolist():
            if not _in_a_word(stats[1:], i):
                mark = labels[y[i] : y[i] + height[i], x[i] : x[i] + width[i]] == i + 1
                shapes.append((height[i] / scale, _possible_letters(mark)))
    return [shape for shape in shapes if shape[1].any()]


def _in_a_word(stats: np.ndarray, index: int) -> bool:
    """Has it a neighbour of its own height? Brackets and full stops are too narrow to count."""
    x, y, width, height, _ = stats.T
    own = height[index]
    level = np.minimum(y + height, y[index] + own) - np.maximum(y, y[index]) > 0.5 * own
    gap = np.maximum(x - x[index] - width[index], x[index] - x - width)
    alike = (height < 1.6 * own) & (width > 0.45 * height)
    return bool((level & alike & (gap < 0.3 * own)).sum() > alike[index])


def _possible_letters(mark: np.ndarray) -> np.ndarray:
    shapes, aspects = _templates()
    stretch = np.abs(aspects - np.log(mark.shape[1] / mark.shape[0]))
    match = (shapes @ _describe(mark) - 0.3 * np.maximum(0, stretch - 0.2)).max(axis=0)
    return match >= max(_LEAST_MATCH, match.max() - _NEAR_BEST)


def _describe(mark: np.ndarray) -> np.ndarray:
    small = cv2.resize(mark.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(small, (0, 0), 0.8).ravel()
    smooth -= smooth.mean()
    return smooth / max(float(np.linalg.norm(smooth)), 0.1)


@cache
def _templates() -> tuple[np.ndarray, np.ndarray]:
    """Shapes (weight, letter, pixel) and their aspect ratios, in the font that Pillow carries."""
    font = ImageFont.load_default(64)
    shapes, aspects = [], []
    for weight in (0, 1, 2, 3, 4):
        for letter in ascii_letters:
            canvas = Image.new("L", (100, 100))
            ImageDraw.Draw(canvas).text((15, 10), letter, 255, font, stroke_width=weight)
            mark = np.asarray(canvas.crop(canvas.getbbox())) > 127
            shapes.append(_describe(mark))
            aspects.append(np.log(mark.shape[1] / mark.shape[0]))
    letters = len(ascii_letters)
    return np.reshape(shapes, (-1, letters, _SIDE**2)), np.reshape(aspects, (-1, letters))
