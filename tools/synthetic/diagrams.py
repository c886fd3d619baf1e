"""Drawings that are one figure although they are full of gaps, boxes and lone letters."""

from itertools import pairwise

import numpy as np

from tools.synthetic.pen import Pen
from tools.synthetic.pictures import picture


def flow(pen: Pen) -> None:
    """Boxes or circles in layers, joined by arrows that may stop short of them."""
    look, rng = pen.look, pen.rng
    across = pen.maybe(0.7 if pen.width > 1.4 * pen.height else 0.25)
    length, breadth = (pen.width, pen.height) if across else (pen.height, pen.width)
    layers = max(2, min(look.randint(3, 8), int(length / (pen.size * (6 if across else 3)))))
    most = max(1, min(look.randint(1, 6), int(breadth / (pen.size * (3 if across else 6)))))
    round_nodes, short, elbows = pen.maybe(0.25), look.choice([0, 0, 0, 2, 5]), pen.maybe(0.4)
    fills = [look.choice([255, 255, 235, 210, 170]) for _ in range(3)]
    even, depth, grouped = pen.maybe(0.3), look.uniform(0.2, 0.4), look.choice([0, 0, 0.3, 0.8])

    def point(along: float, side: float) -> tuple[float, float]:
        return (along, side) if across else (side, along)

    edges = np.cumsum([0] + [1 if even else rng.uniform(0.6, 1.8) for _ in range(layers)])
    before: list[tuple[float, float]] = []
    for start, end in pairwise(edges * length / edges[-1]):
        count, middle = most if even else rng.randint(1, most), (start + end) / 2
        if rng.random() < grouped:
            pen.box(
                *point(start + 4, 1), *point(end - 4, breadth - 2), fill=rng.choice([None, 235])
            )
        half = (
            (end - start) * depth,
            breadth / (count if pen.maybe(0.5) else most) * rng.uniform(0.2, 0.45),
        )
        if round_nodes:
            half = (min(*half, 2 * pen.size),) * 2
        sides = (np.arange(count) + 0.5) * breadth / count
        for side in sides:
            corners = (
                *point(middle - half[0], side - half[1]),
                *point(middle + half[0], side + half[1]),
            )
            node(pen, corners, round_nodes or rng.random() < 0.1, rng.choice(fills))
            for along, source in rng.sample(before, min(len(before), rng.choice([1, 1, 2]))):
                tip = middle - half[0] - short
                if elbows:
                    turn = (along + tip) / 2
                    xs, ys = zip(
                        point(along, source), point(turn, source), point(turn, side), strict=True
                    )
                    pen.curve(xs, ys, pen.dark)
                    along, source = turn, side
                pen.arrow(*point(along, source), *point(tip, side))
        before = [(middle + half[0] + short, side) for side in sides]


def node(pen: Pen, corners: tuple[float, ...], oval: bool, fill: int) -> None:
    x0, y0, x1, y1 = corners
    (pen.oval if oval else pen.box)(*corners, fill=fill, outline=fill > 230 or pen.maybe(0.7))
    lines = max(1, min(pen.rng.randint(1, 4), int((y1 - y0) / (1.4 * pen.size))))
    for k in range(lines):
        text = (
            pen.words(0.8 * (x1 - x0))
            if x1 - x0 > 4.1 * pen.size
            else pen.rng.choice("123456sqxwABCab")
        )
        pen.text(text, (x0 + x1) / 2, (y0 + y1) / 2 + (k - (lines - 1) / 2) * 1.25 * pen.size)


def pathway(pen: Pen) -> None:
    """Named blobs and arrows strewn over a cell, or the nodes and edges of a network."""
    look, rng, size = pen.look, pen.rng, pen.size
    if pen.maybe(0.3):
        fill = look.randint(200, 245)
        (pen.oval if pen.maybe(0.6) else pen.box)(
            2, look.uniform(0, 0.2) * pen.height, pen.width - 2, pen.height - 2, fill=fill
        )
    for _ in range(look.choice([0, 0, 1, 2])):
        xs, y = np.linspace(0, pen.width, 60), rng.uniform(0.1, 0.8) * pen.height
        ys = y + look.choice([0, 0.4]) * (xs - pen.width / 2) ** 2 / pen.width
        pen.curve(xs, ys, pen.tone(), look.randint(1, 9))
    count = int(np.clip(pen.width * pen.height / (size**2 * look.uniform(25, 120)), 4, 60))
    points = pen.noise.uniform(0.05, 0.95, (count, 2)) * (pen.width, pen.height)
    order = np.linalg.norm(points[:, None] - points, axis=2).argsort(1)
    network, shapes, linked = pen.maybe(0.35), look.random(), look.uniform(0.5, 1)
    for here, near in zip(points, order, strict=True):
        for there in points[rng.sample(near[1:6].tolist(), 2 if network else 1)]:
            if network:
                pen.line(*here, *there, thickness=1)
            elif rng.random() < linked:
                pen.arrow(*(0.8 * here + 0.2 * there), *(0.2 * here + 0.8 * there))
    for x, y in points:
        dx, dy = (
            (shapes * size + 2,) * 2
            if network
            else (rng.uniform(1.5, 4) * size, rng.uniform(0.7, 2) * size)
        )
        if network or rng.random() < shapes:
            (pen.oval if network or rng.random() < 0.7 else pen.box)(
                x - dx, y - dy, x + dx, y + dy, fill=rng.randint(110, 255)
            )
        pen.text(pen.words(1.6 * dx), x, y)


def tree(pen: Pen) -> None:
    """A parse tree of words, or a dendrogram with named leaves."""
    rng, size = pen.rng, pen.size
    names, levels = pen.look.uniform(0.15, 0.4) * pen.width, pen.look.randint(3, 7)

    def parse(low: float, high: float, y: float) -> None:
        pen.text(pen.words(min(high - low, 5 * size)), (low + high) / 2, y)
        below = y + (pen.height - 1.5 * size) / levels
        if below < pen.height and high - low > 4 * size:
            middle = low + (high - low) * rng.uniform(0.25, 0.75)
            for a, b in ((low, middle), (middle, high)):
                pen.line((low + high) / 2, y + 0.8 * size, (a + b) / 2, below - 0.8 * size)
                parse(a, b, below)

    def branch(low: float, high: float, x: float) -> float:
        if high - low < 2.6 * size:
            y, end = (low + high) / 2, pen.width - names
            pen.text(pen.words(names * rng.uniform(0.5, 0.95)), end + 4, y, (0, 0.5))
        else:
            end = x + (pen.width - names - x) * rng.uniform(0.1, 0.4)
            middle = rng.uniform(low + 1.2 * size, high - 1.2 * size)
            ys = branch(low, middle, end), branch(middle, high, end)
            pen.line(end, ys[0], end, ys[1])
            y = sum(ys) / 2
        pen.line(x, y, end, y)
        return y

    if pen.maybe(0.5):
        parse(0, pen.width, 0.7 * size)
    else:
        branch(0, pen.height, 1)


def table(pen: Pen) -> None:
    """Columns of text: a table, a listing, or a forest plot."""
    look, rng, size = pen.look, pen.rng, pen.size
    columns = max(1, min(look.randint(1, 8), int(pen.width / (6 * size))))
    weights = [look.uniform(1, 2.5) for _ in range(columns)]
    forest = look.randrange(1, columns) if columns > 1 and pen.maybe(0.45) else None
    if forest:
        weights[forest] = sum(weights) * look.uniform(0.3, 0.8)
    edges = np.cumsum([0, *weights]) * (pen.width - 2) / sum(weights)
    ys = np.arange(size, pen.height - size / 2, max(size * look.uniform(1.1, 2.2), pen.height / 60))
    ruled, blank = not forest and pen.maybe(0.35), look.choice([0, 0, 0.15, 0.3])
    if forest and pen.maybe(0.3):
        pen.box(0, 0.92 * pen.height, pen.width, pen.height, fill=238, outline=False)
    for y in ys:
        if ruled:
            pen.line(0, y - 0.7 * size, pen.width, y - 0.7 * size, thickness=1)
        if rng.random() < blank:
            continue
        for column, (x0, x1) in enumerate(pairwise(edges)):
            if column == forest:
                x, reach = (
                    x0 + (x1 - x0) * rng.uniform(0.3, 0.7),
                    (x1 - x0) * rng.uniform(0.03, 0.28),
                )
                pen.line(x - reach, y, x + reach, y, thickness=1)
                pen.box(x - 2, y - 2, x + 2, y + 2, fill=90, outline=False)
            else:
                room = (x1 - x0 - size) * (rng.uniform(0.3, 1) if column == 0 else 0.7)
                number = f"{rng.random():.2f} ({rng.random():.2f}, {rng.random():.2f})"
                text = number[: int(room / (0.5 * size))] if column % 3 else pen.words(room)
                pen.text(text, x0 + 4, y, (0, 0.5))
    for x in edges if ruled else ():
        pen.line(x, 0, x, pen.height, thickness=1)
    if forest:
        x = edges[forest : forest + 2].mean()
        pen.line(x, 2 * size, x, pen.height)
    if forest or pen.maybe(0.5):
        for y in (1.8 * size, pen.height - 2):
            pen.line(edges[forest] if forest and pen.maybe(0.3) else 0, y, pen.width, y)


def blot(pen: Pen) -> None:
    """Strips of bands, with the names of lanes above and of proteins beside them."""
    look, size = pen.look, pen.size
    left, right = look.uniform(0.05, 0.3) * pen.width, look.uniform(0.75, 0.98) * pen.width
    top, lanes = min(look.uniform(1.5, 5) * size, pen.height / 3), look.randint(3, 10)
    strips = max(1, min(look.randint(1, 6), int(pen.height / (4 * size))))
    pitch, filled, framed = (pen.height - top) / strips, look.uniform(0.6, 0.92), pen.maybe(0.5)
    for x in left + (np.arange(lanes) + 0.5) * (right - left) / lanes:
        pen.text(pen.words(top), x, top - 2, (0.5, 1), upright=top > 2.5 * size)
    for y in top + pitch * np.arange(strips):
        bands = np.full((7, lanes, 5), pen.rng.randint(170, 245), np.uint8)
        bands[pen.rng.randint(2, 4), :, 1:4] = pen.noise.integers(0, 200, (lanes, 1))
        pen.paste(bands.reshape(7, -1), left, y, right, y + pitch * filled)
        pen.box(left, y, right, y + pitch * filled, outline=framed)
        pen.text(pen.words(left - size), left - 4, y + pitch * filled / 2, (1, 0.5))
        pen.text(pen.words(pen.width - right - size), right + 4, y + pitch * filled / 2, (0, 0.5))


def sketch(pen: Pen) -> None:
    """Geometry, apparatus or a screenshot: overlapping shapes, pictures and a few names."""
    rng = pen.rng
    if pen.maybe(0.3):
        pen.box(0, 0, pen.width - 1, pen.height - 1, fill=pen.look.randint(180, 255))
    for _ in range(pen.look.randint(5, 18)):
        x0, x1 = np.sort(pen.noise.uniform(1, pen.width - 1, 2))
        y0, y1 = np.sort(pen.noise.uniform(1, pen.height - 1, 2))
        kind, fill = rng.randrange(12), rng.choice([None, None, 255, rng.randint(90, 240)])
        if kind < 3:
            pen.box(x0, y0, x1, y1, fill=fill)
        elif kind < 5:
            pen.oval(x0, y0, x1, y1, fill=fill)
        elif kind < 8:
            pen.arrow(x0, rng.choice([y0, y1]), x1, y1)
        elif kind < 11:
            t = np.linspace(0, 1, 30)
            pen.curve(
                x0 + t * (x1 - x0), y0 + np.sin(t * rng.uniform(1, 9)) ** 2 * (y1 - y0), pen.dark
            )
        else:
            inset = pen.part((x1 - x0) / 2, (y1 - y0) / 2)
            picture(inset)
            pen.paste(inset.pixels, x0, y0, x0 + inset.width, y0 + inset.height)
        pen.text(pen.words(rng.uniform(1, 8) * pen.size), x1, y0)


def scheme(pen: Pen) -> None:
    """A chemical reaction: skeletal formulae in rows, with arrows between them."""
    bond = 1.3 * pen.size
    columns, rows = max(1, int(pen.width / (12 * bond))), max(1, int(pen.height / (7 * bond)))
    width, height = pen.width / columns, pen.height / rows
    ring = np.arange(7) * np.pi / 3
    for row, column in np.ndindex(rows, columns):
        x, y = column * width + 2 * bond, (row + 0.45) * height
        for _ in range(pen.rng.randint(2, 4)):
            pen.curve(x + bond * np.sin(ring), y + bond * np.cos(ring), pen.dark)
            side = pen.rng.choice([-1, 1])
            pen.line(x, y + side * bond, x, y + 1.7 * side * bond)
            pen.text(
                pen.rng.choice(["OH", "O", "N", "H", "R", "Cl", "NH2"]), x, y + 2.2 * side * bond
            )
            x += 1.73 * bond
        pen.text(str(row * columns + column + 1), x - 3 * bond, y + 3.1 * bond)
        if column < columns - 1 or row < rows - 1:
            end = (column + 1) * width - 3
            pen.arrow(end - 3 * bond, y, end, y)
            pen.text(pen.words(3 * bond), end - 1.5 * bond, y - bond)


def tracks(pen: Pen) -> None:
    """Named rows that belong together: aligned sequences, maps of a gene, or recordings."""
    look, rng, size = pen.look, pen.rng, pen.size
    left, kind = look.uniform(0.08, 0.25) * pen.width, look.randrange(3)
    pitch = max(size * (look.uniform(2.5, 5) if kind else 1.25), pen.height / 45)
    block = look.randint(3, 9)
    for row, y in enumerate(np.arange(pitch / 2, pen.height - pitch / 3, pitch)):
        if kind == 0 and row % block == block - 1:
            continue
        pen.text(pen.words(left - size), 0, y, (0, 0.5))
        if kind == 0:
            pen.text(
                "".join(rng.choices("ACDEGKLNT-", k=int((pen.width - left) / (0.7 * size)))),
                left,
                y,
                (0, 0.5),
            )
        elif kind == 1:
            pen.line(left, y, pen.width, y)
            for x0, x1 in np.sort(pen.noise.uniform(left, pen.width, (3, 2)), None).reshape(3, 2):
                pen.box(x0, y - 0.7 * size, x1, y + 0.7 * size, fill=rng.randint(60, 255))
        else:
            pen.curve(
                np.linspace(left, pen.width, 120),
                y + pen.noise.laplace(0, pitch / 14, 120),
                pen.dark,
            )
