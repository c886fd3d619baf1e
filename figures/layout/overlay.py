"""What `layout` saw in a figure, for drawing over it."""

from typing import Literal, NamedTuple

import numpy as np

from core.images import Image
from core.trees import sigmoid
from figures.layout.cuts import Cuts
from figures.layout.gaps import EVEN, STEP
from figures.layout.letters import ALPHABET, SURE
from figures.layout.reading import Reading
from figures.layout.sheet import GREY, Sheet, turned

Kind = Literal["gutter", "line", "seam", "letter"]
WEAKEST_CUT = -1.0
WIDEST_LINE = 4
LINE_CONTRAST = 30


class Evidence(NamedTuple):
    """`box` is x0, y0, x1, y1 in the image's pixels; `strength` runs from 0 to 1.

    `text` is a letter as read, in lower case whatever its own.
    """

    kind: Kind
    box: tuple[int, int, int, int]
    strength: float
    text: str = ""


def evidence(image: Image) -> list[Evidence]:
    """The likely borders between panels, outermost first, and then the panel letters."""
    reading = Reading(image)

    def in_original(box: tuple[int, ...] | np.ndarray) -> tuple[int, int, int, int]:
        return tuple(reading.sheet.to_original(np.array(box))[0].tolist())

    found = []
    for cuts, odds in reading.divide(lambda _: WEAKEST_CUT)[0]:
        best = int(odds.argmax())
        kind = _kind(reading.sheet, cuts, best)
        found.append(Evidence(kind, in_original(cuts.strip(best)), float(sigmoid(odds[best]))))
    return found + [
        Evidence("letter", in_original(letter[:4]), float(letter[5]), ALPHABET[int(letter[4])])
        for letter in reading.letters
        if letter[5] > SURE
    ]


def _kind(sheet: Sheet, cuts: Cuts, index: int) -> Kind:
    """A thin border is a line if it is darker or lighter than both its sides."""
    axis, start, end, gap = cuts.places[index].tolist()
    if gap not in (EVEN, STEP) or end - start > WIDEST_LINE:
        return "gutter"
    _, y0, _, y1 = turned(cuts.box, axis)
    around = turned((start - WIDEST_LINE, y0, end + WIDEST_LINE, y1), axis)
    tones = sheet.profiles(around, axis)[GREY] / (y1 - y0)
    darker, lighter = sorted(tones[[0, -1]])
    stands_out = max(darker - tones.min(), tones.max() - lighter) > LINE_CONTRAST
    return "line" if stands_out else "seam"
