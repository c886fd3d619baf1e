"""Cut a figure again and again, at its likeliest border."""

import numpy as np

from core.images import Image
from core.method import Method
from figures.layout.cuts import find_cuts
from figures.layout.features import NO_LETTERS, strength
from figures.layout.sheet import Sheet
from figures.panels.boxes import reading_order


def whole_box(image: Image) -> np.ndarray:
    """(1, 4): the one box of a single figure, which is the whole image."""
    height, width = image.pixels.shape[:2]
    return np.array([[0, 0, width, height]])


def split_panels(image: Image, method: Method | None = None, caption: str = "") -> np.ndarray:
    """(n, 4) boxes in reading order, for a figure already judged compound."""
    sheet = Sheet(image)
    waiting, panels = [sheet.content], []
    while waiting:
        cuts = find_cuts(sheet, waiting.pop(), NO_LETTERS)
        scores = strength(cuts)
        if scores.max(initial=0) > 0.55:
            waiting += [sheet.trimmed(side) for side in cuts.sides(int(scores.argmax()))]
        else:
            panels.append(cuts.box)
    return reading_order(sheet.to_original(np.array(panels)))
