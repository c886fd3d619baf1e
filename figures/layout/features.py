"""A figure's arrangement as one row of numbers."""

from dataclasses import dataclass

import numpy as np

from core.images import Image
from core.method import Extractor
from figures.layout.cuts import Cuts, find_cuts
from figures.layout.sheet import Sheet, areas

NO_LETTERS = np.zeros((0, 6))
KEPT = (
    "width",
    "smaller_share",
    "ink_match",
    "repeats_nearly",
    "lesser_part",
    "seam_strong",
    "parts_alike_span",
    "parts_alike_length",
    "along_on",
    "ink_on",
    "carries_on",
    "peers",
)


def strength(cuts: Cuts) -> np.ndarray:
    if not len(cuts):
        return np.zeros(0)
    c = dict(zip(cuts.names, cuts.table.T, strict=True))
    gutter = (c["kind"] == 0) * np.minimum(c["lesser_part"] * 4, 1) * (0.8 + c["width"])
    seam = c["seam_strong"] * np.minimum(c["ink_before"], c["ink_after"]) * (1 - c["carries_on"])
    return np.maximum(gutter, seam) * np.minimum(c["smaller_side"] * 5, 1)


def describe(image: Image) -> dict[str, float]:
    sheet = Sheet(image)
    x0, y0, x1, y1 = sheet.content
    cuts = find_cuts(sheet, sheet.content, NO_LETTERS)
    scores = strength(cuts)
    row = {"aspect": np.log((x1 - x0) / (y1 - y0)), "ink": sheet.ink.mean()}
    sizes = np.append(areas(sheet.parts), np.zeros(4)) / ((x1 - x0) * (y1 - y0))
    row |= {f"part_{k}": sizes[k] ** 0.5 for k in range(4)}
    row["strength"] = scores.max(initial=0)
    best = dict(zip(cuts.names, cuts.table[scores.argmax()], strict=True)) if len(cuts) else {}
    return row | {f"cut_{name}": best.get(name, 0) for name in KEPT}


@dataclass(frozen=True)
class LayoutFeatures(Extractor):
    def __call__(self, image: Image) -> np.ndarray:
        return np.array(list(describe(image).values()), np.float32)


def feature_names() -> list[str]:
    return list(describe(Image(np.zeros((8, 8, 3), np.uint8))))
