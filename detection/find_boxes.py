"""Boxes (x0, y0, x1, y1, the last two exclusive): their thumbnails, and which are the same."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.errors import GlintError
from core.images import Image

DEFAULT_OBJECT_SIZE = 12
MIN_OBJECT_SIZE = 4
MAX_OBJECT_SIZE = 200


def checked_size(object_size: int | None) -> int:
    """An object's typical diameter in pixels; None stands for the default."""
    if object_size is None:
        return DEFAULT_OBJECT_SIZE
    if not MIN_OBJECT_SIZE <= object_size <= MAX_OBJECT_SIZE:
        raise GlintError(
            f"The object size must be from {MIN_OBJECT_SIZE} to {MAX_OBJECT_SIZE} pixels, "
            f"not {object_size}."
        )
    return object_size


def thumbnail_side(object_size: int | None = None) -> int:
    """Two and a half diameters, and odd, so that a centre pixel exists."""
    return 2 * round(1.25 * checked_size(object_size)) + 1


def cut_thumbnail(image: Image, box: ArrayLike, object_size: int | None = None) -> Image:
    """A square around the box's centre, with the field's own pixel values and white level.

    The side depends on `object_size` alone, so a thumbnail keeps its object's scale. Past the
    field's edge lies flat background: a mirror would show the object twice.
    """
    x0, y0, x1, y1 = (int(value) for value in np.asarray(box))
    height, width = image.pixels.shape[:2]
    x, y = (x0 + x1 - 1) // 2, (y0 + y1 - 1) // 2
    if not (x0 < x1 and y0 < y1 and 0 <= x < width and 0 <= y < height):
        raise GlintError(f"The box {x0},{y0},{x1},{y1} is empty or lies outside the field.")
    side = thumbnail_side(object_size)
    left, top = x - side // 2, y - side // 2
    seen = image.pixels[max(top, 0) : top + side, max(left, 0) : left + side]
    pixels = np.empty((side, side, *seen.shape[2:]), seen.dtype)
    if seen.shape != pixels.shape:
        pixels[:] = np.quantile(seen, 0.3, axis=(0, 1))
    pixels[max(-top, 0) :, max(-left, 0) :][: seen.shape[0], : seen.shape[1]] = seen
    return replace(image, pixels=pixels)


def box_centres(boxes: ArrayLike) -> np.ndarray:
    """(n, 2) x and y, where pixel i is centred on i."""
    corners = np.asarray(boxes, float).reshape(-1, 2, 2)
    return (corners.sum(1) - 1) / 2


def match_boxes(old: ArrayLike, new: ArrayLike) -> list[tuple[int, int]]:
    """(index in `old`, index in `new`) for each object that both hold, one to one.

    Two boxes show the same object when each holds the other's centre, which survives a change
    of object size and a loosely drawn box. The closest pairs are made first.
    """
    from scipy.spatial import KDTree

    before, after = (np.asarray(boxes, float).reshape(-1, 4) for boxes in (old, new))
    if not len(before) or not len(after):
        return []
    at_before, at_after = box_centres(before), box_centres(after)
    half_before, half_after = ((boxes[:, 2:] - boxes[:, :2]) / 2 for boxes in (before, after))
    near = KDTree(at_after).query_ball_point(at_before, half_before.max(1), p=np.inf)
    candidates = []
    for i, neighbours in enumerate(near):
        for j in neighbours:
            shift = np.abs(at_before[i] - at_after[j])
            if (shift <= np.minimum(half_before[i], half_after[j])).all():
                candidates.append((np.hypot(*shift), np.abs(before[i] - after[j]).sum(), i, j))
    pairs: dict[int, int] = {}
    taken = set()
    for *_, i, j in sorted(candidates):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return sorted(pairs.items())
