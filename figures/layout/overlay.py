"""What `layout` saw in a figure, for drawing over it."""

from typing import Literal, NamedTuple

import numpy as np

from core.images import Image
from figures.layout.cuts import find_cuts
from figures.layout.features import NO_LETTERS, strength
from figures.layout.sheet import Sheet

Kind = Literal["gutter", "line", "seam", "letter"]


class Evidence(NamedTuple):
    """`box` is x0, y0, x1, y1 in the image's pixels; `strength` runs from 0 to 1."""

    kind: Kind
    box: tuple[int, int, int, int]
    strength: float
    text: str = ""


def evidence(image: Image) -> list[Evidence]:
    sheet = Sheet(image)
    cuts = find_cuts(sheet, sheet.content, NO_LETTERS)
    return [
        Evidence(
            "seam" if cuts.places[index, 3] == 3 else "gutter",
            tuple(sheet.to_original(np.array(cuts.strip(index)))[0].tolist()),
            min(float(score), 1.0),
        )
        for index, score in enumerate(strength(cuts))
        if score > 0.4
    ]
