"""A figure at a standard size, with tables that give any box's profiles in linear time."""

from functools import cached_property

import cv2
import numpy as np

from core.images import Image

Box = tuple[int, int, int, int]

# Every figure is brought to about SIDE × SIDE pixels, so that its own size is no feature.
SIDE = 480
LONGEST, SHORTEST = 1100, 8
LINE_ROOM = 5
INK_CONTRAST = 16
EDGE_CONTRAST = 14
# The maps that are summed, as a vertical cut sees them: pixels unlike the paper, changes met
# walking along the cut, changes across it, lone steps across it, and brightness.
INK, ALONG, ACROSS, SEAM, GREY = range(5)
# Which table holds each of them, by axis. The tables are in the order of `maps` in Sheet.
_TABLES = (np.array([0, 1, 2, 3, 5]), np.array([0, 2, 1, 4, 5]))


def turned(box: Box, axis: int) -> Box:
    """Axis 0 is cut by vertical lines. Axis 1 is the same problem with x and y swapped."""
    return (box[1], box[0], box[3], box[2]) if axis else box


def resized(grey: np.ndarray, width: int, height: int) -> np.ndarray:
    """Halving and then interpolating keeps thin lines, at a fraction of INTER_AREA's cost."""
    while grey.shape[1] > 1.7 * width or grey.shape[0] > 1.7 * height:
        rows, columns = grey.shape
        half = (
            columns // 2 if columns > 1.7 * width else columns,
            rows // 2 if rows > 1.7 * height else rows,
        )
        grey = cv2.resize(grey, half, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_LINEAR)


class Sheet:
    """Boxes are (x0, y0, x1, y1) in the pixels of `grey`, unless they pass `to_original`."""

    def __init__(self, image: Image) -> None:
        plain = image.pixels.ndim == 2 and image.pixels.dtype == np.uint8 and image.white == 255
        self.original = image.pixels if plain else cv2.cvtColor(image.rgb8(), cv2.COLOR_RGB2GRAY)
        height, width = self.original.shape
        scale = min(SIDE / (height * width) ** 0.5, LONGEST / max(height, width))
        size = max(SHORTEST, round(width * scale)), max(SHORTEST, round(height * scale))
        self.grey = resized(self.original, *size)
        self.box: Box = (0, 0, *size)
        self.paper = _paper(self.grey)
        self.ink = _above(cv2.absdiff(self.grey, np.full_like(self.grey, self.paper)), INK_CONTRAST)
        down, right = _steps(self.grey, 1), _steps(self.grey, 0)
        maps = [
            self.ink,
            _above(down, EDGE_CONTRAST),
            _above(right, EDGE_CONTRAST),
            _lone(right, 0),
            _lone(down, 1),
            self.grey,
        ]
        self.contrast = cv2.max(down, right)
        self._sums = np.empty((len(maps), size[1] + 1, size[0] + 1), np.int32)
        for values, table in zip(maps, self._sums, strict=True):
            cv2.integral(values, table, cv2.CV_32S)

    def sums(self, axis: int) -> np.ndarray:
        return self._sums.transpose(0, 2, 1) if axis else self._sums

    def profiles(self, box: Box, axis: int) -> np.ndarray:
        """(5, columns): each map's sum down each column of the box (each row, for axis 1)."""
        x0, y0, x1, y1 = turned(box, axis)
        sums = self.sums(axis)
        running = (sums[:, y1, x0 : x1 + 1] - sums[:, y0, x0 : x1 + 1])[_TABLES[axis]]
        return running[:, 1:] - running[:, :-1]

    def trimmed(self, box: Box) -> Box:
        """The box without its margins of bare paper; unchanged if it is all bare."""
        x0, y0, x1, y1 = box
        x, y, width, height = cv2.boundingRect(self.ink[y0:y1, x0:x1])
        return (x0 + x, y0 + y, x0 + x + width, y0 + y + height) if width else box

    def peeled(self, box: Box) -> Box:
        """The trimmed box, less any separator line that runs all along one of its sides."""
        x0, y0, x1, y1 = box = self.trimmed(box)
        if min(x1 - x0, y1 - y0) < 10 * LINE_ROOM:
            return box
        ink = self.ink[y0:y1, x0:x1]
        left, top, right, bottom = (
            LINE_ROOM * (not side[LINE_ROOM].any() and side[:LINE_ROOM].any(0).mean() > 0.95)
            for side in (ink.T, ink, ink.T[::-1], ink[::-1])
        )
        return self.trimmed((x0 + int(left), y0 + int(top), x1 - int(right), y1 - int(bottom)))

    @cached_property
    def content(self) -> Box:
        """The figure without its margins, and without a frame drawn round the whole of it."""
        x0, y0, x1, y1 = box = self.trimmed(self.box)
        inset = LINE_ROOM
        if min(x1 - x0, y1 - y0) < 10 * inset:
            return box
        ink = self.ink[y0:y1, x0:x1]
        for side in (ink, ink[::-1], ink.T, ink.T[::-1]):
            cover = side[: inset + 1].mean(1)
            if cover[:inset].max() < 0.85 or cover[inset] > 0.2:
                return box
        return self.trimmed((x0 + inset, y0 + inset, x1 - inset, y1 - inset))

    @cached_property
    def parts(self) -> np.ndarray:
        """(n, 5): the box and the area of each connected piece of ink, largest box first."""
        x0, y0, x1, y1 = self.content
        # Half size is four times cheaper, and joins letters into words.
        ink = cv2.dilate(self.ink[y0:y1, x0:x1], np.ones((2, 2), np.uint8), anchor=(0, 0))
        found = components(ink[::2, ::2]) * [2, 2, 2, 2, 4] + [x0, y0, x0, y0, 0]
        return found[np.argsort(-areas(found), kind="stable")]

    def to_original(self, boxes: np.ndarray) -> np.ndarray:
        """(n, 4) whole-pixel boxes of the original image, none of them empty."""
        size = np.array(self.original.shape[::-1])
        scaled = np.rint(np.reshape(boxes, (-1, 2, 2)) * size / self.box[2:]).astype(int)
        low = np.clip(scaled[:, 0], 0, size - 1)
        return np.hstack([low, np.clip(scaled[:, 1], low + 1, size)])


def areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def overlaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(len(a), len(b)): the area that each pair of boxes shares."""
    sides = np.minimum(a[:, None, 2:4], b[:, 2:4]) - np.maximum(a[:, None, :2], b[:, :2])
    return np.maximum(sides, 0).prod(2)


def components(mask: np.ndarray) -> np.ndarray:
    """(n, 5): x0, y0, x1, y1 and area of each connected piece of a mask."""
    # A sheet has too few pixels for 16-bit labels to run out.
    found = cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_16U, cv2.CCL_BOLELLI)
    stats = found[2][1:].astype(int)
    stats[:, 2:4] += stats[:, :2]
    return stats


def _paper(grey: np.ndarray) -> int:
    """White, unless one other light tone surrounds the figure. Black is left to the panels:
    it is more often a scan's own ground than the page's."""
    border = np.concatenate([grey[1], grey[-2], grey[:, 1], grey[:, -2]])
    tone = int(np.median(border))
    uniform = np.mean(np.abs(border.astype(int) - tone) <= 4) > 0.9
    return tone if uniform and tone > 60 and np.mean(grey[::4, ::4] > 250) < 0.3 else 255


def _above(values: np.ndarray, level: int) -> np.ndarray:
    return cv2.threshold(values, level, 1, cv2.THRESH_BINARY)[1]


def _steps(grey: np.ndarray, axis: int) -> np.ndarray:
    """The absolute difference between each pixel and the one before it."""
    if axis:
        return cv2.copyMakeBorder(cv2.absdiff(grey[1:], grey[:-1]), 1, 0, 0, 0, cv2.BORDER_CONSTANT)
    steps = cv2.absdiff(grey[:, 1:], grey[:, :-1])
    return cv2.copyMakeBorder(steps, 0, 0, 1, 0, cv2.BORDER_CONSTANT)


def _lone(steps: np.ndarray, axis: int) -> np.ndarray:
    """Steps well above those beside them, however faint: where one picture meets another."""
    beside = np.array([[1, 0, 0, 0, 0, 0, 1]], np.uint8)
    texture = cv2.dilate(steps, beside.T if axis else beside)
    return _above(cv2.addWeighted(steps, 1, texture, -1.3, 0), 2)
