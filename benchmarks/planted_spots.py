"""Real malaria fluorescence spots, planted in real dark-field images of blood."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.images import Image, read_image
from detection.find_boxes import box_centres

# name: (blend, range of gain, range of scale). "whole" brings the thumbnail's square ground along.
PLANTINGS = {
    "added": ("add", (1, 1), (1, 1)),
    "added whole": ("whole", (1, 1), (1, 1)),
    "max-blended": ("max", (1, 1), (1, 1)),
    "dimmed": ("add", (0.4, 0.7), (1, 1)),
    "rescaled": ("add", (1, 1), (0.75, 1.4)),
    "enlarged": ("add", (1, 1), (1.4, 1.8)),
}
PER_PLACE = 15
SPACING = 32
# Where the field's own mean level passes this, a spot has almost no room left to show.
BURNT_OUT = 200
MAX_OFFSET = 4
MAX_SIDE = 31


@dataclass(frozen=True)
class Planted:
    """`boxes` hold each spot's pixels above a third of its peak."""

    image: Image
    boxes: np.ndarray
    in_cell: np.ndarray
    burnt_out: np.ndarray


def planted_fields(data: Path, half: int, planting: str, seed: int = 0) -> Iterator[Planted]:
    """Half 0 of the fields and spots was used for tuning, and half 1 was not."""
    spots = [read_image(path).pixels for path in sorted(data.glob("spots/parasite/*"))[half::2]]
    rng = np.random.default_rng(seed)
    for path in sorted(data.glob("fields/*.png"))[half::2]:
        field = read_image(path).pixels.astype(np.float32)
        mask = cv2.imread(str(data / "field-masks" / path.name), cv2.IMREAD_GRAYSCALE)
        centres, in_cell = _places(mask, rng)
        burnt = [field[y - 4 : y + 5, x - 4 : x + 5].mean() > BURNT_OUT for x, y in centres]
        boxes = [
            _plant(field, spots[rng.integers(len(spots))], at, planting, rng) for at in centres
        ]
        image = Image(np.rint(field.clip(0, 255)).astype(np.uint8))
        yield Planted(image, np.array(boxes), in_cell, np.array(burnt))


def centred(truth: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(spots, boxes): whether the centres agree."""
    return np.linalg.norm(box_centres(truth)[:, None] - box_centres(boxes), axis=2) <= MAX_OFFSET


def found(truth: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Per spot: is a box centred on it, no larger than a thumbnail, and overlapping it well?"""
    sides, true_sides = boxes[:, 2:] - boxes[:, :2], truth[:, 2:] - truth[:, :2]
    shared = np.minimum(truth[:, None, 2:], boxes[:, 2:]) - np.maximum(
        truth[:, None, :2], boxes[:, :2]
    )
    both = shared.clip(0).prod(2)
    overlap = both / (true_sides.prod(1)[:, None] + sides.prod(1) - both)
    return (centred(truth, boxes) & (sides.max(1) <= MAX_SIDE) & (overlap >= 0.3)).any(1)


def _places(mask: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Centres at least 8 pixels inside a red cell, then at least 16 from any cell."""
    free = np.zeros(mask.shape, np.uint8)
    free[28:-28, 28:-28] = 1
    centres, in_cell = [], []
    for inside, region, depth in ((True, mask == 1, 8), (False, mask == 0, 16)):
        deep = cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, 5) >= depth
        options = np.argwhere(deep)
        wanted = len(centres) + PER_PLACE
        for y, x in rng.choice(options, min(len(options), 500)).tolist():
            if free[y, x] and len(centres) < wanted:
                cv2.circle(free, (x, y), SPACING, 0, -1)
                centres.append((x, y))
                in_cell.append(inside)
    return np.array(centres), np.array(in_cell)


def _plant(
    field: np.ndarray, spot: np.ndarray, at: np.ndarray, planting: str, rng: np.random.Generator
) -> np.ndarray:
    blend, gains, scales = PLANTINGS[planting]
    side = 2 * round(15 * rng.uniform(*scales)) + 1
    spot = cv2.resize(spot.astype(np.float32), (side, side)) * rng.uniform(*gains)
    radius = np.hypot(*(np.mgrid[:side, :side] - side // 2)) / (side // 2)
    taper = np.clip((1 - radius) * 4, 0, 1)[..., None]
    light = (spot - np.median(spot, (0, 1))).clip(0) * taper
    left, top = at - side // 2
    window = field[top : top + side, left : left + side]
    if blend == "max":
        np.maximum(window, spot * taper, out=window)
    else:
        window += spot if blend == "whole" else light
    x, y, width, height = cv2.boundingRect((light.sum(2) > light.sum(2).max() / 3).astype(np.uint8))
    return np.array([left + x, top + y, left + x + width, top + y + height])
