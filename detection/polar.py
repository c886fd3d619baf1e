"""Polar images: a row per radius, outwards, and a column per angle.

As in the hemozoin paper, column 0 is the ray that points left. Angles run clockwise on screen.
"""

import math
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from core.errors import GlintError
from detection.mask import MaskedObject

Transform = Literal["direct", "four-step"]

# The paper maps to half degrees, and then takes blocks of five.
FINE_ANGLES = 720
BLOCK = 5
ANGLES = FINE_ANGLES // BLOCK
UPSAMPLING = 4
# The four steps take over a hundred times the memory of the object's box.
FOUR_STEP_MAX_SIDE = 256


def polar_image(found: MaskedObject, transform: Transform = "direct") -> np.ndarray:
    """(radii, ANGLES) float32, out to the farthest corner of the object's box."""
    (x, y), (height, width) = found.centre, found.grey.shape
    reach = math.ceil(math.hypot(max(x + 1, width - x), max(y + 1, height - y)))
    if transform == "four-step":
        if max(height, width) > FOUR_STEP_MAX_SIDE:
            raise GlintError(
                f"The mask spans {width}×{height} pixels, and the four-step transform takes at "
                f"most {FOUR_STEP_MAX_SIDE} a side. Use the direct transform."
            )
        return _four_steps(found.grey, found.centre, reach)
    return sample_rings(found.grey, found.centre, reach)


def sample_rings(
    pixels: np.ndarray, centre: tuple[float, float], rings: int, step: float = 1.0
) -> np.ndarray:
    """Bilinear samples at radii (0.5, 1.5, ...) × `step`. Beyond the image lies zero."""
    across, down = _unit_rings(rings)
    if step != 1:
        across, down = across * step, down * step
    return cv2.remap(pixels, across + centre[0], down + centre[1], cv2.INTER_LINEAR)


@lru_cache(maxsize=64)
def _unit_rings(rings: int) -> tuple[np.ndarray, np.ndarray]:
    points = -np.outer(np.arange(rings) + 0.5, np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES))
    return points.real.astype(np.float32), points.imag.astype(np.float32)


def _four_steps(grey: np.ndarray, centre: tuple[float, float], reach: int) -> np.ndarray:
    """The paper's section 3.0.1."""
    # 1. Upsample, onto a grid that has the centre on a pixel.
    half = reach * UPSAMPLING
    to_source = np.c_[np.eye(2) / UPSAMPLING, np.subtract(centre, reach)]
    fine = cv2.warpAffine(
        grey, to_source, (2 * half + 1,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )

    # 2. Send each pixel to its rounded angle and radius. NaN marks the cells that get none.
    down, across = np.ogrid[-half : half + 1, -half : half + 1]
    angle = np.rint(np.arctan2(-down, -across) * FINE_ANGLES / (2 * np.pi)).astype(np.int32)
    radius = np.rint(np.hypot(down, across)).astype(np.int32)
    rings = math.ceil(half / BLOCK)
    inside = radius < rings * BLOCK
    mapped = np.full((rings * BLOCK, FINE_ANGLES), np.nan, np.float32)
    mapped[radius[inside], angle[inside] % FINE_ANGLES] = fine[inside]

    # 3. The median of each block's non-zero cells, which sort before NaN.
    blocks = mapped.reshape(rings, BLOCK, ANGLES, BLOCK).swapaxes(1, 2).reshape(rings, ANGLES, -1)
    lit = blocks > 0
    ordered = np.sort(np.where(lit, blocks, np.nan))
    count = lit.sum(2, keepdims=True)
    middle = np.take_along_axis(ordered, np.concatenate([(count - 1) // 2, count // 2], 2), 2)
    polar = np.nan_to_num(middle.mean(2))

    # 4. Fill the blocks that no pixel reached, along the radius. Masked-out blocks stay zero.
    reached = np.isfinite(blocks).sum(2) > 0
    for column in np.flatnonzero(reached.any(0) & ~reached.all(0)):
        known = np.flatnonzero(reached[:, column])
        polar[:, column] = np.interp(np.arange(rings), known, polar[known, column])
    return polar
