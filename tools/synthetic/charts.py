"""Charts, with the gaps that tempt a splitter: legends, colour bars, labels and bare bars."""

import numpy as np

from tools.synthetic.pen import Pen

Frame = tuple[float, float, float, float]


def chart(pen: Pen, x_labels: bool = True, y_labels: bool = True, tight: bool = False) -> None:
    """A tight chart has no margins of its own, like one facet of a grid."""
    look, size = pen.look, pen.size
    marks = look.choice([_lines] * 7 + [_bars] * 4 + [_scatter] * 2 + [_boxes, _rows, _heat, _heat])
    left, top, right, bottom = 2.0, 0.6 * size, pen.width - 0.8 * size, pen.height - 3.0
    series = look.randint(1, 6)
    space = look.uniform(1.15, 2.2) * size
    if tight:
        left, top, right, bottom = 0, 0, pen.width - 1, pen.height - 1
    if pen.maybe(0.4):
        if tight and pen.maybe(0.6):
            pen.box(0, 0, right, space, fill=215, outline=pen.maybe(0.5))
        pen.text(pen.words(pen.width * look.uniform(0.2, 0.8)), pen.width / 2, 0, (0.5, 0), 1.15)
        top += space
    place = look.choice(["none"] * 4 + ["inside"] * 5 + ["right", "right", "top", "bottom"])
    if tight:
        place = pen.rng.choice(["none"] * 3 + ["inside"])
    if place == "right" and pen.width > 22 * size:
        room = min(look.uniform(5, 12) * size, pen.width / 3)
        legend(pen, right - room, look.uniform(0, 0.5) * pen.height, room, series, 1)
        right -= room + look.uniform(0.3, 2.5) * size
    elif place in ("top", "bottom") and pen.height > 12 * size:
        y = top if place == "top" else bottom - 1.6 * size
        legend(pen, 0.15 * pen.width, y, 0.75 * pen.width, 1, min(series + 1, 4))
        top, bottom = (top + space + size, bottom) if place == "top" else (top, y - space + size)
    if not tight and pen.maybe(0.8 if marks is _heat else 0.03):
        ramp = np.linspace(20, 240, 32).astype(np.uint8)[:, None]
        pen.paste(ramp, right - 3.2 * size, top + size, right - 2 * size, bottom - 3 * size)
        for y in np.linspace(top + size, bottom - 3 * size, 5):
            pen.text(f"{pen.rng.random():.1f}", right, y, (1, 0.5))
        right -= look.uniform(3.7, 6) * size
    x_title, y_title = (pen.maybe(0.3 if tight else 0.75) for _ in range(2))
    named_rows = marks is _rows or (marks is _heat and pen.maybe(0.6))
    turned_names = marks in (_bars, _boxes, _heat) and pen.maybe(0.3) and pen.height > 14 * size
    digits = look.randint(1, 4)
    y_room = look.uniform(0.12, 0.4) * pen.width if named_rows else (0.6 * digits + 0.7) * size
    if y_labels:
        if y_title:
            title = pen.words(pen.height * look.uniform(0.2, 0.7))
            pen.text(title, 0, (top + bottom) / 2 - size, (0, 0.5), upright=True)
        left += y_room + y_title * space
    if x_labels:
        if x_title:
            title = pen.words(pen.width * look.uniform(0.15, 0.6))
            pen.text(title, (left + right) / 2, bottom + 3, (0.5, 1))
        bottom -= (4.5 if turned_names else 1.5) * size + x_title * space
    frame = left, top, max(right, left + 10), max(bottom, top + 10)
    columns = int(min(look.randint(3, 10), 2 + pen.width / (5 * size)))
    rows = int(min(look.randint(4, 20 if named_rows else 9), 2 + (frame[3] - top) / (1.5 * size)))
    xs, ys = np.linspace(left, frame[2], columns), np.linspace(frame[3], top, rows)
    if pen.maybe(0.04):
        np.minimum(pen.pixels, look.randint(205, 240), out=pen.pixels)
        pen.box(*frame, fill=255, outline=False)
    _axes(pen, frame, xs, ys)
    step = look.choice([1, 2, 5, 10, 50, 100, 0.1, 0.2])
    for k, x in enumerate(xs if x_labels else ()):
        name = pen.words(4 * size) if turned_names else f"{k * step:g}"
        pen.text(name, x, frame[3] + 0.35 * size, (0.5, 0), upright=turned_names)
    for k, y in enumerate(ys if y_labels else ()):
        name = pen.words(y_room * pen.rng.uniform(0.4, 0.9)) if named_rows else f"{k / rows:.3f}"
        name = name if named_rows else (name[:digits] if digits > 2 else str(k * 10)[:digits])
        pen.text(name, left - 0.4 * size, y, (1, 0.5))
    marks(pen, frame, series)
    if place == "inside" and frame[3] - top > (series + 2) * 1.3 * size:
        room = min(look.uniform(5, 11) * size, (frame[2] - left) / 2)
        x = look.choice([left + size, frame[2] - room - size / 2])
        legend(
            pen, x, look.choice([top + 4, frame[3] - (series + 1) * 1.3 * size]), room, series, 1
        )


def legend(pen: Pen, x: float, y: float, width: float, rows: int, columns: int) -> None:
    size, swatches = pen.size, pen.maybe(0.4)
    if pen.maybe(0.5):
        pen.box(x, y, x + width, y + (1.3 * rows + 0.3) * size, fill=255)
    for row, column in np.ndindex(rows, columns):
        left, middle = x + 3 + column * width / columns, y + (1.3 * row + 0.8) * size
        half = 0.35 * size if swatches else 0.5
        pen.box(left, middle - half, left + size, middle + half, fill=pen.tone(), outline=False)
        pen.text(pen.words(width / columns - 2.5 * size), left + 1.4 * size, middle, (0, 0.5))


def _axes(pen: Pen, frame: Frame, xs: np.ndarray, ys: np.ndarray) -> None:
    left, top, right, bottom = frame
    style = pen.look.choice(["box"] * 5 + ["corner"] * 3 + ["shaded", "bare", "detached"])
    grid = pen.look.choice([0, 120, 180, 210, 230])
    if style == "shaded":
        pen.box(*frame, fill=pen.look.choice([192, 229, 235, 242]), outline=False)
        grid = 255
    if style in ("shaded", "bare") or pen.maybe(0.35):
        for y in ys:
            pen.line(left, y, right, y, tone=grid, thickness=1)
        for x in xs if pen.maybe(0.6) else ():
            pen.line(x, top, x, bottom, tone=grid, thickness=1)
    if style == "box":
        pen.box(*frame)
    elif style in ("corner", "detached"):
        apart = 6 * (style == "detached")
        pen.line(left, top, left, bottom - apart)
        pen.line(left + apart, bottom, right, bottom)
    if style != "bare":
        tick = pen.look.choice([-3, 3, 2])
        for x in xs:
            pen.line(x, bottom, x, bottom + tick)
        for y in ys:
            pen.line(left - tick, y, left, y)


def _lines(pen: Pen, frame: Frame, series: int) -> None:
    left, top, right, bottom = frame
    count, roughness = pen.look.choice([5, 8, 12, 40, 150]), pen.look.choice([0, 0.02, 0.05, 0.15])
    t, bend = np.linspace(0.02, 0.98, count), pen.look.uniform(0, 8)
    shape = pen.look.choice(
        [t, np.exp(-bend * t), 1 - np.exp(-bend * t), np.sin(2 * bend * t) ** 2]
    )
    for _ in range(series):
        values = shape * pen.rng.uniform(0.3, 0.9) + pen.noise.normal(0.08, roughness, count)
        xs, ys = left + t * (right - left), bottom - values.clip(0, 1) * (bottom - top)
        tone = pen.tone() * 3 // 4
        pen.curve(xs, ys, tone, pen.thickness)
        if count < 20:
            pen.dots(xs, ys, tone, 2)


def _bars(pen: Pen, frame: Frame, series: int) -> None:
    left, top, right, bottom = frame
    series, groups = min(series, 4), pen.look.choice([2, 3, 4, 5, 6, 8, 12, 20])
    pitch, filled = (right - left) / groups, pen.look.uniform(0.45, 0.95)
    tones, outline, errors = [pen.tone() for _ in range(series)], pen.maybe(0.5), pen.maybe(0.4)
    width = pitch * filled / series
    for group, k in np.ndindex(groups, series):
        x = left + pitch * (group + (1 - filled) / 2) + k * width
        y = bottom - pen.rng.uniform(0.05, 0.9) * (bottom - top)
        pen.box(x, y, x + width, bottom, fill=tones[k], outline=outline)
        if errors:
            pen.line(x + width / 2, y, x + width / 2, y - 0.05 * (bottom - top))
            if pen.rng.random() < 0.3:
                pen.text(pen.rng.choice(["*", "**", "#", "ns"]), x + width / 2, y - 1.5 * pen.size)


def _scatter(pen: Pen, frame: Frame, series: int) -> None:
    left, top, right, bottom = frame
    count, radius = pen.look.choice([8, 30, 100]), pen.look.randint(1, 3)
    for _ in range(series):
        x, y = pen.noise.normal(pen.noise.uniform(0.2, 0.8, 2), 0.12, (count, 2)).clip(0, 1).T
        pen.dots(left + x * (right - left), top + y * (bottom - top), pen.tone(), radius)


def _boxes(pen: Pen, frame: Frame, series: int) -> None:
    left, top, right, bottom = frame
    pitch = (right - left) / (series + 1)
    for x in left + pitch * (np.arange(series + 1) + 0.5):
        ys = np.sort(pen.noise.uniform(top, bottom, 5))
        pen.line(x, ys[0], x, ys[4])
        pen.box(x - pitch / 3, ys[1], x + pitch / 3, ys[3], fill=pen.tone())
        pen.line(x - pitch / 3, ys[2], x + pitch / 3, ys[2])


def _rows(pen: Pen, frame: Frame, series: int) -> None:
    left, top, right, bottom = frame
    pitch, tone = (bottom - top) / (3 * series + 1), pen.tone()
    for y in top + pitch * np.arange(3 * series + 1):
        end = pen.rng.uniform(left, right)
        pen.box(left, y + 0.15 * pitch, end, y + 0.85 * pitch, fill=tone, outline=False)


def _heat(pen: Pen, frame: Frame, series: int) -> None:
    shape = pen.look.choice([4, 6, 8, 12, 30, 60]), pen.look.choice([3, 5, 8, 12, 20])
    values = pen.noise.normal(pen.tone(), pen.look.uniform(10, 60), shape)
    values += pen.noise.normal(0, 25, shape[1]) + pen.noise.normal(0, 15, (shape[0], 1))
    pen.paste(values.clip(0, 255).astype(np.uint8), *frame, smooth=pen.maybe(0.2))
    left, top, right, bottom = frame
    width, height = (right - left) / shape[1], (bottom - top) / shape[0]
    for row, column in np.ndindex(shape) if width > 2.2 * pen.size and height > pen.size else ():
        x, y = left + (column + 0.5) * width, top + (row + 0.5) * height
        pen.text(f"{pen.rng.random():.2f}", x, y, tone=255 * (values[row, column] < 120))


def round_chart(pen: Pen) -> None:
    """A pie, a radar chart, a Venn diagram or a cloud of points, often beside its legend."""
    beside = pen.maybe(0.5) and pen.width > 18 * pen.size
    width = pen.width * (0.68 if beside else 1)
    x, y, radius = width / 2, pen.height / 2, 0.42 * min(width, pen.height)
    kind = pen.look.randrange(4)
    angles = np.sort(pen.noise.uniform(0, 2 * np.pi, pen.look.randint(3, 9)))
    if kind == 0:
        pen.oval(x - radius, y - radius, x + radius, y + radius, fill=pen.tone())
    elif kind == 3:
        _scatter(pen, (4, 4, width - 4, pen.height - 4), 8)
    for k, (dx, dy) in enumerate(radius * np.column_stack([np.cos(angles), np.sin(angles)])):
        if kind < 2:
            pen.line(x, y, x + dx, y + dy)
            ring = radius * (k + 1) / len(angles) if kind else radius
            pen.oval(x - ring, y - ring, x + ring, y + ring)
        elif kind == 2 and k < 4:
            cx, cy, ring = x + 0.4 * dx, y + 0.4 * dy, 0.65 * radius
            pen.oval(cx - ring, cy - ring, cx + ring, cy + ring, fill=None if k else 225)
        pen.text(pen.words(4 * pen.size), x + 1.1 * dx, y + 1.1 * dy)
    if beside:
        legend(pen, 0.74 * pen.width, 0.2 * pen.height, 0.25 * pen.width, len(angles), 1)


def surface(pen: Pen) -> None:
    """A mesh in three dimensions."""
    u, v = np.meshgrid(*[np.linspace(0, 1, pen.look.randint(8, 24))] * 2)
    rise = np.sin(u * pen.rng.uniform(1, 6)) ** 2 * np.cos(v * pen.rng.uniform(1, 4)) ** 2
    xs = pen.width * (0.1 + 0.5 * u + 0.35 * v)
    floor = pen.height * (0.75 + 0.15 * u - 0.25 * v)
    ys, tone = floor - 0.45 * pen.height * rise, pen.tone() // 2
    for row in zip([*xs, *xs.T], [*ys, *ys.T], strict=True):
        pen.curve(*row, tone)
    pen.line(xs[0, 0], floor[0, 0], xs[0, 0], 0.2 * pen.height)
    for edge in (np.s_[0, :], np.s_[:, -1]):
        pen.curve(xs[edge], floor[edge], pen.dark)
        for x, y in zip(xs[edge][::4], floor[edge][::4], strict=True):
            pen.text(str(pen.rng.randrange(100)), x, y + pen.size)
