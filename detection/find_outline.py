"""From the peaks of a field to one tight box per object. Lengths are in working pixels."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# An object's pixels pass this share of its brightest one.
EDGE_LEVEL = 0.37
# Bright pieces that come this near the peak are grains of one object.
GRAIN_DISTANCE = 3.6
REACH = 6
# Edges are placed to half a working pixel.
ZOOM = 2
BATCH = 256


def outline(residue: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """Fractional boxes around the (x, y) `peaks`, which come strongest first."""
    windows = sliding_window_view(np.pad(residue, REACH), (2 * REACH + 1,) * 2)
    boxes = np.empty((len(peaks), 4), int)
    for start in range(0, len(peaks), BATCH):
        batch = slice(start, start + BATCH)
        boxes[batch] = _patch_boxes(windows[peaks[batch, 1], peaks[batch, 0]])
    boxes += np.tile(peaks, 2) * ZOOM
    return _distinct(boxes) / ZOOM - REACH


def _patch_boxes(patches: np.ndarray) -> np.ndarray:
    """The patches are stacked into one tall image, so that OpenCV is called once for all."""
    side = patches.shape[1] * ZOOM
    tall = cv2.resize(patches.reshape(-1, patches.shape[2]), None, fx=ZOOM, fy=ZOOM)
    patches = tall.reshape(-1, side, side)
    radius = np.hypot(*(np.mgrid[:side, :side] - (side - 1) / 2)) / ZOOM
    top = patches[:, radius <= 2].max(1)
    bright = (patches >= EDGE_LEVEL * top[:, None, None]) & (radius < REACH)
    count, pieces = cv2.connectedComponents(bright.reshape(-1, side).view(np.uint8), connectivity=4)
    pieces = pieces.reshape(patches.shape)
    own = np.zeros(count, bool)
    own[pieces[:, radius <= GRAIN_DISTANCE]] = True
    own[0] = False
    mask = own[pieces]
    columns, rows = mask.max(1), mask.max(2)
    first = [taken.argmax(1) for taken in (columns, rows)]
    last = [side - taken[:, ::-1].argmax(1) for taken in (columns, rows)]
    return np.stack(first + last, 1)


def _distinct(boxes: np.ndarray) -> np.ndarray:
    """Drop each box whose centre lies in a stronger one: it is a grain of the same object."""
    taken = np.zeros(boxes[:, :1:-1].max(0, initial=0), bool)
    kept = []
    for i, (x0, y0, x1, y1) in enumerate(boxes.tolist()):
        if not taken[(y0 + y1) // 2, (x0 + x1) // 2]:
            taken[y0:y1, x0:x1] = True
            kept.append(i)
    return boxes[kept]
