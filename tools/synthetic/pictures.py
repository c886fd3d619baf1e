"""Stand-ins for photographs, micrographs and scans."""

import cv2
import numpy as np

from tools.synthetic.pen import Pen


def picture(pen: Pen) -> None:
    pen.look.choice([_tissue, _tissue, _cells, _scan, _scan, _scan, _scene, _scene])(pen)
    if pen.maybe(0.25):
        tone, y = pen.look.choice([0, 255]), pen.height - pen.size
        pen.line(0.75 * pen.width, y, 0.93 * pen.width, y, tone=tone, thickness=2)
        pen.text(
            f"{pen.look.choice([2, 50, 100])} µm", 0.84 * pen.width, y - 2, (0.5, 1), tone=tone
        )
    if pen.maybe(0.12):
        pen.text(pen.words(pen.width / 4), pen.width - 3, 3, (1, 0), 1.4, tone=170)
        pen.text(pen.words(pen.width * 0.9), pen.width / 2, pen.height, (0.5, 1), tone=170)
    for _ in range(pen.look.choice([0, 0, 0, 1, 3])):
        x, y = pen.rng.uniform(0, pen.width), pen.rng.uniform(0, pen.height)
        pen.dark = pen.look.choice([0, 255])
        pen.arrow(x, y, x + pen.rng.uniform(-30, 30), y + pen.rng.uniform(-30, 30))
        pen.text(pen.words(pen.rng.uniform(1, 8) * pen.size), x, y, (0.5, 1), tone=pen.dark)


def _clouds(pen: Pen, slope: float) -> np.ndarray:
    """Noise of unit variance at all scales; a greater slope makes it smoother."""
    total, power = np.zeros((2, 2), np.float32), 0.0
    for cell in (96, 32, 12, 5, 2):
        width, height = pen.width // cell + 2, pen.height // cell + 2
        total = cv2.resize(total, (width, height), interpolation=cv2.INTER_CUBIC)
        total += cell**slope * pen.noise.standard_normal((height, width), np.float32)
        power += cell ** (2 * slope)
    return cv2.resize(total / power**0.5, (pen.width, pen.height))


def _finish(pen: Pen, values: np.ndarray) -> None:
    pen.pixels[:] = values.clip(0, 255)


def _tissue(pen: Pen) -> None:
    values = _clouds(pen, pen.look.uniform(-0.3, 0.8))
    if pen.maybe(0.5):
        values = np.tanh(values * 2) if pen.maybe(0.5) else 1 - 1.5 * np.abs(values)
    level = pen.look.uniform(60, 215) + pen.rng.uniform(-20, 20)
    _finish(pen, level + pen.look.uniform(8, 55) * values)


def _cells(pen: Pen) -> None:
    ground = pen.look.choice([0, 0, 5, 20, 130, 200, 230])
    pen.pixels[:] = ground + pen.rng.randint(0, 8)
    radius = pen.look.uniform(0.01, 0.12) * min(pen.width, pen.height) + 1
    for _ in range(int(min(150, pen.look.uniform(0.02, 0.25) * pen.pixels.size / radius**2)) + 1):
        centre = pen.rng.uniform(0, pen.width), pen.rng.uniform(0, pen.height)
        axes = radius * pen.rng.uniform(1, 3), radius * pen.rng.uniform(1, 2)
        cv2.ellipse(
            pen.pixels, (centre, axes, pen.rng.uniform(0, 180)), pen.rng.randint(40, 200), -1
        )
    _finish(
        pen,
        ground + (cv2.blur(pen.pixels, (3, 3)) - np.float32(ground)) * (1 + 0.3 * _clouds(pen, 0)),
    )


def _scan(pen: Pen) -> None:
    """A body on a dark ground: a section, a limb, or a radiograph that fills the frame."""
    look, rng, width, height = pen.look, pen.rng, pen.width, pen.height
    ground = look.choice([0, 0, 0, 0, 0, 8, 25, 60, 255])
    pen.pixels[:] = ground
    rx, ry = width * look.uniform(0.3, 0.62), height * look.choice([0.38, 0.45, 0.5, 0.6, 1.2])
    x, y = width * rng.uniform(0.46, 0.54), height * rng.uniform(0.46, 0.54)
    for shrink in (1, look.uniform(0.85, 0.97)):
        cv2.ellipse(
            pen.pixels, ((x, y), (2 * rx * shrink, 2 * ry * shrink), 0), look.randint(50, 220), -1
        )
    mirrored = pen.maybe(0.6)
    for _ in range(look.randint(3, 14)):
        source = look if pen.maybe(0.6) else rng
        dx, dy = source.uniform(0, 0.55) * rx, source.uniform(-0.5, 0.5) * ry
        axes = source.uniform(0.05, 0.7) * rx, source.uniform(0.05, 1) * ry
        tone, angle = source.randint(0, 250), source.uniform(-30, 30)
        for side in (-1, 1) if mirrored else (source.choice([-1, 1]),):
            cv2.ellipse(pen.pixels, ((x + side * dx, y + dy), axes, side * angle), tone, -1)
    grid = pen.noise.normal(0, 0.025 * min(width, height), (5, 5, 2))
    warp = cv2.resize(grid.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    body = cv2.remap(
        pen.pixels,
        warp,
        None,
        cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    soft = look.choice([2, 2, 3, 7, 21])
    texture = 1 + look.uniform(0.05, 0.3) * _clouds(pen, look.uniform(0, 0.7))
    _finish(pen, ground + (cv2.blur(body, (soft, soft)) - np.float32(ground)) * texture)
    if ground < 30 and pen.maybe(0.2):
        bar = round(look.uniform(0.03, 0.2) * width)
        pen.pixels[:, :bar] = pen.pixels[:, width - bar :] = 0


def _scene(pen: Pen) -> None:
    """Overlapping things, some with the long straight edges that look like seams."""
    rng, upright = pen.look if pen.maybe(0.3) else pen.rng, pen.look.random()
    pen.pixels[:] = rng.randint(30, 230)
    for k in range(pen.look.randint(6, 60)):
        reach = 1.2 / (1 + k) ** 0.6
        centre = rng.uniform(0, pen.width), rng.uniform(0, pen.height)
        axes = reach * pen.width * rng.uniform(0.2, 1), reach * pen.height * rng.uniform(0.2, 1)
        shape = centre, axes, rng.gauss(0, 3) if rng.random() < upright else rng.uniform(0, 180)
        if rng.random() < upright:
            cv2.fillConvexPoly(
                pen.pixels, cv2.boxPoints(shape).astype(np.int32), rng.randint(10, 245)
            )
        else:
            cv2.ellipse(pen.pixels, shape, rng.randint(10, 245), -1)
    soft = pen.look.choice([2, 3, 5])
    _finish(pen, cv2.blur(pen.pixels, (soft, soft)) + pen.look.uniform(6, 30) * _clouds(pen, 0.5))
