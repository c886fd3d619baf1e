"""The last touches to a figure: what belongs to no panel, a margin, and a file's flaws."""

from dataclasses import dataclass

import cv2
import numpy as np

from tools.synthetic.charts import legend
from tools.synthetic.pen import Pen

KINDS = ("chart", "picture", "text", "drawing")


@dataclass
class Figure:
    grey: np.ndarray
    panels: np.ndarray  # (n, 4)
    kinds: list[int]  # for each panel, its place in KINDS
    letters: np.ndarray  # (m, 5): box and place in the alphabet


def finish(pen: Pen, panels: list, letters: list, ground: int = 255, sharing: float = 0) -> Figure:
    """`panels` are rows of box and kind. `sharing` is how likely a shared legend or title is."""
    rng, size = pen.rng, pen.size
    chances = sharing / 3, sharing / 2 + 0.02, sharing / 3, sharing / 1.5 + 0.04
    extras = [rng.random() < chance for chance in chances]
    rooms = [rng.uniform(1.3, 3), rng.uniform(1.7, 3.5), rng.uniform(5, 12), rng.uniform(1.7, 4)]
    margin = rng.choice([0, 0, 2, 5, 10, 25])
    left, top, right, bottom = (
        margin + round(size * room * extra) for room, extra in zip(rooms, extras, strict=True)
    )
    page = pen.part(left + pen.width + right, top + pen.height + bottom)
    page.pixels[:] = rng.choice([ground, 255])
    page.paste(pen.pixels, left, top, left + pen.width, top + pen.height)
    if extras[0]:
        page.text(page.words(page.height / 2), margin, page.height / 2, (0, 0.5), upright=True)
    if extras[2]:
        x = left + pen.width + size
        legend(
            page,
            x,
            rng.uniform(0, 0.5) * page.height,
            page.width - margin - x,
            rng.randint(2, 6),
            1,
        )
    for extra, y in ((extras[1], margin), (extras[3], page.height - margin - 1.7 * size)):
        width = page.width * rng.uniform(0.2, 0.9)
        if extra and sharing and rng.random() < 0.6:
            legend(page, (page.width - width) / 2, y, width, 1, rng.randint(2, 5))
        elif extra:
            page.text(page.words(width), page.width / 2, y, (0.5, 0), 1.1)
    if margin >= 10 and rng.random() < 0.25:
        page.box(1, 1, page.width - 2, page.height - 2)
    shift = np.array([left, top, left, top, 0])
    placed, lettered = (np.array(rows, int).reshape(-1, 5) + shift for rows in (panels, letters))
    return Figure(_worn(page), placed[:, :4], placed[:, 4].tolist(), lettered)


def _worn(page: Pen) -> np.ndarray:
    grey, rng = page.pixels, page.rng
    if rng.random() < 0.3:
        shrink = rng.uniform(0.55, 0.9)
        small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        grey = cv2.resize(small, grey.shape[::-1])
    if rng.random() < 0.5:
        _, file = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(65, 95)])
        grey = cv2.imdecode(file, cv2.IMREAD_GRAYSCALE)
    return grey
