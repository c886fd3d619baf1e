"""Where the panels go: real layouts from PubMed Central, and grids."""

import csv
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from figures.layout.sheet import areas, overlaps

GRIDS = [(1, 2)] * 9 + [(2, 1)] * 6 + [(2, 2), (1, 3)] * 4 + [(3, 1), (2, 3), (3, 2), (1, 4)] * 2
GRIDS += [(4, 1), (3, 3), (2, 4), (4, 2), (1, 5), (3, 4), (4, 3), (1, 6)]


def read_layouts(data: Path) -> list[np.ndarray]:
    """The (n, 4) panel boxes of each compound figure whose panels lie side by side."""
    figures = defaultdict(list)
    with (data / "layouts" / "nlm-panel-boxes.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            figures[row["file"]].append([int(row[name]) for name in ("x0", "y0", "x1", "y1")])
    layouts = []
    for boxes in map(np.array, figures.values()):
        apart = (overlaps(boxes, boxes).sum(1) < 1.08 * areas(boxes)).all()
        roomy = (boxes[:, 2:] - boxes[:, :2]).min() > 0.08 * boxes.max()
        if 2 <= len(boxes) <= 16 and apart and roomy:
            layouts.append(boxes - np.tile(boxes[:, :2].min(0), 2))
    return layouts


def grid(rng: Random, uneven: bool) -> np.ndarray:
    """Abutting boxes in reading order. An uneven grid divides each row or column its own way."""
    rows, columns = (rng.randint(2, 4), 0) if uneven else rng.choice(GRIDS)

    def edges(count: int, total: float) -> list[float]:
        shares = np.cumsum([0] + [rng.uniform(0.6, 1.6) if uneven else 1 for _ in range(count)])
        return (shares * total / shares[-1]).tolist()

    width = 100 * (rows * rng.uniform(0.2, 0.45) + 0.2 if uneven else 1)
    height = (
        width * rng.uniform(0.6, 1.4)
        if uneven
        else 100 / columns * rows / rng.uniform(0.8, 1.8 + 2.5 * (columns == 1))
    )
    boxes = np.array(
        [
            (x0, y0, x1, y1)
            for y0, y1 in pairwise(edges(rows, height))
            for x0, x1 in pairwise(edges(columns or rng.choice([1, 2, 2, 3, 3, 4]), width))
        ]
    )
    if uneven and rng.random() < 0.25:
        return boxes[:, [1, 0, 3, 2]]
    if rows > 1 and columns > 1 and rng.random() < 0.15:
        boxes = boxes[:-1]
        boxes[1 - columns :, ::2] += rng.choice([0, width / columns / 2])
    return boxes
