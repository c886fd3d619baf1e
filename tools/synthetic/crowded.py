"""Single drawings as crowded as any compound, so that crowding alone is no sign of one."""

import numpy as np

from tools.synthetic import diagrams
from tools.synthetic.charts import legend
from tools.synthetic.pen import Pen
from tools.synthetic.pictures import picture


def busy(pen: Pen) -> None:
    """An illustration: compartments, icons and small drawings, tied together by arrows."""
    rng, size = pen.rng, pen.size
    if pen.maybe(0.3):
        pen.pixels[:] = np.linspace(255, pen.look.randint(190, 250), pen.height)[:, None]
    centres = []
    for place in rng.sample(range(9), pen.look.randint(5, 9)):
        part = pen.part(pen.width * rng.uniform(0.2, 0.55), pen.height * rng.uniform(0.2, 0.55))
        part.size = min(size, 10)
        draw = rng.choice(
            [diagrams.flow, diagrams.pathway, diagrams.pathway, diagrams.sketch, _icon]
        )
        draw(part)
        if rng.random() < 0.25:
            part.box(0, 0, part.width - 1, part.height - 1)
        x = place % 3 * max(0, pen.width - part.width) // 2
        y = place // 3 * max(0, pen.height - part.height) // 2
        under = pen.pixels[y : y + part.height, x : x + part.width]
        np.minimum(under, part.pixels[: pen.height, : pen.width], out=under)
        centres.append((x + part.width / 2, y + part.height / 2))
        source, target = np.array([rng.choice(centres), centres[-1]])
        pen.arrow(*(0.7 * source + 0.3 * target), *(0.3 * source + 0.7 * target))
    if pen.maybe(0.3):
        legend(
            pen,
            pen.look.choice([0, 0.7]) * pen.width,
            pen.height - 6 * size,
            0.28 * pen.width,
            4,
            1,
        )


def _icon(pen: Pen) -> None:
    picture(pen)
    y, x = np.ogrid[-1.3 : 1.3 : pen.height * 1j, -1.3 : 1.3 : pen.width * 1j]
    pen.pixels[x**2 + y**2 > 1] = 255
    pen.text(pen.words(0.7 * pen.width), pen.width / 2, pen.height, (0.5, 1))


def selection(pen: Pen) -> None:
    """How studies were selected: a column of boxes, exclusions beside it, stages in the margin."""
    look, rng, size = pen.look, pen.rng, pen.size
    steps = max(2, min(look.randint(4, 7), int(pen.height / (5 * size))))
    pitch, short, fill = pen.height / steps, look.choice([0, 0, 2, 4]), look.choice([255, 255, 230])
    staged, middle, half = pen.maybe(0.5), 0.4 * pen.width, look.uniform(0.13, 0.22) * pen.width
    for step in range(steps):
        top, bottom = step * pitch + 1, (step + rng.uniform(0.5, 0.8)) * pitch
        diagrams.node(pen, (middle - half, top, middle + half, bottom), False, fill)
        if step < steps - 1:
            pen.arrow(middle, bottom + short, middle, top + pitch - short)
        if rng.random() < 0.55:
            diagrams.node(pen, (0.7 * pen.width, top, pen.width - 2, bottom), False, fill)
            y = (top + bottom) / 2
            pen.arrow(middle + half + short, y, 0.7 * pen.width - short, y)
        if staged:
            pen.box(1, top, 2.2 * size, top + 0.85 * pitch, fill=220)
            pen.text(pen.words(0.6 * pitch), 1.1 * size, top + 0.42 * pitch, upright=True)
