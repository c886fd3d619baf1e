"""Whole figures, single or compound."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import cv2
import numpy as np

from tools.synthetic import diagrams
from tools.synthetic.charts import chart, legend, round_chart, surface
from tools.synthetic.crowded import busy, selection
from tools.synthetic.layouts import grid
from tools.synthetic.marks import Marks
from tools.synthetic.page import KINDS, Figure, finish
from tools.synthetic.pen import Pen
from tools.synthetic.pictures import picture

Draw = Callable[[Pen], None]
SHAPES: list[Draw] = [
    diagrams.flow,
    diagrams.pathway,
    diagrams.tree,
    diagrams.sketch,
    round_chart,
] * 2
SHAPES += [diagrams.flow, diagrams.pathway, surface]
DRAWINGS = (
    [*SHAPES, busy, selection]
    + [diagrams.table] * 3
    + [diagrams.blot] * 2
    + [diagrams.scheme, diagrams.tracks]
)
# For each theme: its weight, what its panels show, where its letters go, and its gaps in pixels.
THEMES: dict[str, tuple[int, list[Draw], list[str], list[int]]] = {
    "charts": (
        5,
        [chart],
        [""] * 6 + ["below"] * 5 + ["outside"] * 4 + ["above", "inside"],
        [-4, 0, 2, 5, 8, 12, 20, 35],
    ),
    "facets": (3, [chart], [""] * 8 + ["inside", "inside", "above"], [0, 0, 2, 4, 6, 8, 12, 20]),
    "pictures": (
        5,
        [picture],
        ["inside"] * 6 + ["", "", "", "below", "below", "outside"],
        [0, 0, 0, 1, 2, 3, 4, 6, 10, 20],
    ),
    "shapes": (2, SHAPES, ["", "", "below"], [15, 25, 35, 50, 80]),
    "drawings": (
        2,
        DRAWINGS,
        ["below", "outside", "outside", "outside", "above"],
        [-4, 0, 5, 10, 20, 35],
    ),
    "mixed": (
        5,
        [chart] * 16 + [picture] * 6 + DRAWINGS,
        ["outside"] * 10 + ["below", ""],
        [-8, -4, 0, 2, 5, 8, 12, 20, 35],
    ),
}


def figure(seed: int, layouts: Sequence[np.ndarray]) -> Figure:
    """Two in five figures are single."""
    rng = Random(seed)
    return single(rng) if seed % 5 < 2 else _Compound(rng, layouts).draw()


def single(rng: Random) -> Figure:
    draw = rng.choice(
        [chart] * 14
        + [picture] * 7
        + DRAWINGS
        + [diagrams.flow, diagrams.table]
        + [busy, selection] * 3
    )
    aspect = np.exp(rng.gauss(0.3, 0.25 if draw in (chart, picture) else 0.5))
    side = rng.uniform(400, 560)
    pen = Pen(
        rng,
        rng.getrandbits(32),
        round(side * aspect**0.5),
        round(side / aspect**0.5),
        rng.choice([7, 8, 9, 10, 11, 12, 14, 17, 20, 24]),
    )
    draw(pen)
    if draw in (chart, picture) and rng.random() < 0.08:
        inset = pen.part(pen.width * rng.uniform(0.2, 0.4), pen.height * rng.uniform(0.2, 0.4))
        inset.size *= 0.6
        draw(inset)
        x, y = rng.uniform(0.2, 0.6) * pen.width, rng.uniform(0.05, 0.5) * pen.height
        pen.paste(inset.pixels, x, y, x + inset.width, y + inset.height)
    letters = []
    if rng.random() < (0.2 if draw is picture else 0.02):
        index = rng.randrange(4)
        letters.append((*Marks(rng, "inside", pen.size).write(pen, index), index))
    sharing = 0 if draw is picture else 0.15
    return finish(pen, [(0, 0, pen.width, pen.height, _kind(draw))], letters, sharing=sharing)


def lettered(rng: Random) -> Figure:
    """No figure but a page of letters in many styles, to teach reading them."""
    pen = Pen(rng, rng.getrandbits(32), 480, 480, rng.uniform(7, 14))
    photo = rng.random() < 0.35
    if photo:
        picture(pen)
    letters = []
    for x, y in np.ndindex(4, 6):
        cell = pen.part(120, 80)
        cell.pixels = pen.pixels[80 * y : 80 * y + 80, 120 * x : 120 * x + 120]
        marks = Marks(rng, "inside" if photo else rng.choice(["inside", "below"]), pen.size)
        marks.inset += 6
        if not photo:
            cell.box(rng.uniform(0, 60), rng.uniform(0, 50), 115, rng.uniform(40, 64))
            cell.text(cell.words(40), rng.uniform(0, 120), rng.uniform(25, 55))
        index = min(rng.randrange(12), rng.randrange(16))
        letters.append((*np.add(marks.write(cell, index), (120 * x, 80 * y) * 2), index))
    return finish(pen, [(0, 0, 480, 480, 0)], letters)


class _Compound:
    def __init__(self, rng: Random, layouts: Sequence[np.ndarray]) -> None:
        self.rng = rng
        (self.theme,) = rng.choices(list(THEMES), [weight for weight, *_ in THEMES.values()])
        _, self.kinds, places, gaps = THEMES[self.theme]
        real = rng.random() < {"facets": 0, "shapes": 0, "charts": 0.25}.get(self.theme, 0.5)
        uneven = rng.random() < {"facets": 0, "mixed": 0.7}.get(self.theme, 0.1)
        cells = rng.choice(layouts) if real else grid(rng, uneven)
        scale = rng.uniform(450, 680) / np.sqrt(cells[:, 2].max() * cells[:, 3].max())
        self.cells = np.rint(cells * scale).astype(int)
        smallest = np.sqrt((self.cells[:, 2:] - self.cells[:, :2]).prod(1).min())
        size = float(np.clip(smallest * rng.uniform(0.028, 0.07), 6, 18))
        self.pen = Pen(rng, rng.getrandbits(32), *self.cells[:, 2:].max(0).tolist(), size)
        self.marks = Marks(rng, rng.choice(places), size)
        photos = self.theme == "pictures"
        self.ground = rng.choice([255] * 7 + [0, 0, rng.randint(60, 240)]) if photos else 255
        across = rng.choice(gaps)
        down = across if photos or rng.random() < 0.4 else rng.choice(gaps)
        self.gaps = [min(gap / (2 if real else 1), smallest / 4) for gap in (across, down)]
        self.framed = rng.random() < 0.1

    def draw(self) -> Figure:
        rng, pen = self.rng, self.pen
        pen.pixels[:] = self.ground
        alike = self.theme == "facets" or (self.theme != "mixed" and rng.random() < 0.8)
        shares_x, shares_y, tight = rng.random() < 0.7, rng.random() < 0.8, rng.random() < 0.6
        look, draw, panels, letters = rng.getrandbits(32), rng.choice(self.kinds), [], []
        for index, (x0, y0, x1, y1) in enumerate(self.cells.tolist()):
            last_column, last_row = x1 > pen.width - 5, y1 > pen.height - 5
            x1, y1 = x1 - self.gaps[0] * (not last_column), y1 - self.gaps[1] * (not last_row)
            if not alike:
                look, draw = rng.getrandbits(32), rng.choice(self.kinds)
            if self.theme == "facets":
                draw = partial(
                    chart,
                    x_labels=last_row or not shares_x,
                    y_labels=not (x0 and shares_y),
                    tight=tight,
                )
            cell = pen.part(min(x1, pen.width) - x0, min(y1, pen.height) - y0)
            under = pen.pixels[y0 : y0 + cell.height, x0 : x0 + cell.width]
            if index >= 3 and last_row and last_column and draw is chart and rng.random() < 0.08:
                legend(
                    pen,
                    x0 + 10,
                    y0 + 10,
                    0.7 * cell.width,
                    min(5, int(cell.height / (2 * pen.size))),
                    1,
                )
                continue
            self._fill(cell, draw, look)
            if self.marks.place:
                letters.append((*np.add(self.marks.write(cell, index), (x0, y0, x0, y0)), index))
            if self.framed:
                cell.box(0, 0, cell.width - 1, cell.height - 1)
            under[:] = np.minimum(under, cell.pixels) if self.ground == 255 else cell.pixels
            x, y, width, height = cv2.boundingRect(np.uint8(cell.pixels < 239))
            panels.append((x0 + x, y0 + y, x0 + x + width, y0 + y + height, _kind(draw)))
        if self.theme != "pictures" and min(self.gaps) > 3 and rng.random() < 0.1:
            self._rule()
        sharing = {"facets": 0.7, "charts": 0.25, "pictures": 0.08}.get(self.theme, 0)
        return finish(pen, panels, letters, self.ground, sharing)

    def _fill(self, cell: Pen, draw: Draw, look: int) -> None:
        rng = self.rng
        cell.pixels[:] = self.ground
        left, top, right, bottom = np.minimum(self.marks.margins, min(cell.width, cell.height) / 3)
        if self.theme in ("mixed", "shapes"):
            right += rng.choice([0, 0, 0.25]) * rng.random() * cell.width
            bottom += rng.choice([0, 0, 0.25]) * rng.random() * cell.height
        content = cell.part(cell.width - left - right, cell.height - top - bottom, look)
        if self.marks.place == "outside" and self.theme == "mixed" and rng.random() < 0.3:
            _group(draw, content)
        else:
            draw(content)
        cell.paste(content.pixels, left, top, cell.width - right, cell.height - bottom)

    def _rule(self) -> None:
        dx, dy = self.gaps[0] / 2, self.gaps[1] / 2
        for x0, y0, x1, y1 in self.cells.tolist():
            if x0 > 9:
                self.pen.line(x0 - dx, y0 - dy, x0 - dx, y1 - dy)
            if y0 > 9:
                self.pen.line(x0 - dx, y0 - dy, x1 - dx, y0 - dy)


def _kind(draw: Draw) -> int:
    plain = getattr(draw, "func", draw)
    named: dict[Draw, str] = {chart: "chart", picture: "picture", diagrams.table: "text"}
    return KINDS.index(named.get(plain, "drawing"))


def _group(draw: Draw, pen: Pen) -> None:
    """Several plots or pictures under one letter, which makes them one panel."""
    rng = pen.rng
    draw = rng.choice([draw, picture])
    columns, rows = (
        max(1, min(rng.randint(1, 4), int(side / (55 if draw is picture else 100))))
        for side in (pen.width, pen.height)
    )
    top, gap, look = 1.4 * pen.size, rng.uniform(1, 7), rng.getrandbits(32)
    width, height = pen.width / columns, (pen.height - top) / rows
    for row, column in np.ndindex(rows, columns):
        part = pen.part(width - gap, height - gap, look)
        draw(part)
        x, y = column * width, top + row * height
        pen.paste(part.pixels, x, y, x + part.width, y + part.height)
        pen.text(pen.words(width / 2), x + width / 2, 0, (0.5, 0))
