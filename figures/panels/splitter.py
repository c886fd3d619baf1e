"""Cut a figure again and again, always at the likeliest border that is left."""

import numpy as np

from core.images import Image
from core.method import Method
from figures.captions import panel_names
from figures.layout.reading import Reading
from figures.panels.boxes import reading_order

# The log-odds that a cut needs: as a rule, while panels are known to be missing, and once
# there are as many as the caption names.
USUAL, TOO_FEW, ENOUGH = -0.5, -2.5, 1.0


def whole_box(image: Image) -> np.ndarray:
    """(1, 4): the one box of a figure judged single, which is the whole image."""
    height, width = image.pixels.shape[:2]
    return np.array([[0, 0, width, height]])


def split_panels(image: Image, method: Method | None = None, caption: str = "") -> np.ndarray:
    """(n, 4) boxes in reading order, for a figure already judged compound.

    With no plausible cut, the figure stays whole. Every `method` gets the same splitter; one
    that is set not to use captions keeps them out of splitting too.
    """
    use_caption = method is None or getattr(method.settings, "use_captions", True)
    named = len(panel_names(caption)) if use_caption else 0

    def bar(boxes: int) -> float:
        if boxes < max(named, 2):
            return TOO_FEW
        return ENOUGH if named else USUAL

    reading = Reading(image)
    divided, panels = reading.divide(bar)
    if not divided:
        return whole_box(image)
    return reading_order(reading.sheet.to_original(np.array(panels)))
