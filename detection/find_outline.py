"""From the peaks of a field to one tight box per object. Lengths are in working pixels."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# An object's pixels pass this share of its brightest one. Past the core the share rises with each
# pixel, so that a box does not run along a rim that the object touches.
EDGE_LEVEL = 0.33
EDGE_RISE = 0.08
CORE = 3
# A peak is often one grain at an object's side, so it moves to the centre of the light this near.
CENTRING_RADIUS = 4.5
# Bright pieces that come this near the peak are grains of one object.
GRAIN_DISTANCE = 3.6
REACH = 6
# Edges are placed to half a working pixel.
ZOOM = 2
BATCH = 256


def outline(residue: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """A fractional box around each of the (x, y) `peaks`."""
    padded = cv2.copyMakeBorder(residue, REACH, REACH, REACH, REACH, cv2.BORDER_CONSTANT)
    windows = sliding_window_view(padded, (2 * REACH + 1,) * 2)
    boxes = np.empty((len(peaks), 4))
    for start in range(0, len(peaks), BATCH):
        at = peaks[start : start + BATCH]
        at = at + _centre_offsets(windows[at[:, 1], at[:, 0]])
        corners = _patch_boxes(windows[at[:, 1], at[:, 0]]) / ZOOM
        boxes[start : start + BATCH] = corners + np.tile(at, 2) - REACH
    return boxes.clip(0)


def _centre_offsets(patches: np.ndarray) -> np.ndarray:
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    near = np.hypot(x, y) <= CENTRING_RADIUS
    light = patches[:, near]
    return np.rint(light @ np.stack([x[near], y[near]], 1) / light.sum(1)[:, None]).astype(int)


def _patch_boxes(patches: np.ndarray) -> np.ndarray:
    """The patches are stacked into one tall image, so that OpenCV is called once for all."""
    side = patches.shape[1] * ZOOM
    tall = cv2.resize(patches.reshape(-1, patches.shape[2]), None, fx=ZOOM, fy=ZOOM)
    patches = tall.reshape(-1, side, side)
    radius = np.hypot(*(np.mgrid[:side, :side] - (side - 1) / 2)) / ZOOM
    top = patches[:, radius <= CORE].max(1)
    level = (EDGE_LEVEL + EDGE_RISE * (radius - CORE).clip(0)).astype(np.float32)
    bright = (patches >= level * top[:, None, None]) & (radius < REACH)
    count, pieces = cv2.connectedComponents(bright.reshape(-1, side).view(np.uint8), connectivity=4)
    pieces = pieces.reshape(patches.shape)
    own = np.zeros(count, bool)
    own[pieces[:, radius <= GRAIN_DISTANCE]] = True
    own[0] = False
    mask = own.take(pieces)
    columns, rows = mask.max(1), mask.max(2)
    first = [taken.argmax(1) for taken in (columns, rows)]
    last = [side - taken[:, ::-1].argmax(1) for taken in (columns, rows)]
    return np.stack(first + last, 1)


def distinct(boxes: np.ndarray) -> np.ndarray:
    """Drop each box whose centre lies in an earlier one: it shows the same object, or a grain."""
    cells = (boxes * ZOOM).astype(int)
    taken = np.zeros(cells[:, :1:-1].max(0, initial=0) + 1, bool)
    kept = []
    for i, (x0, y0, x1, y1) in enumerate(cells.tolist()):
        if not taken[(y0 + y1) // 2, (x0 + x1) // 2]:
            taken[y0:y1, x0:x1] = True
            kept.append(i)
    return boxes[kept]
