"""Synthetic article figures for the demo and for tests: charts, micrographs and blots."""

import csv
import itertools
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

Colour = tuple[int, ...]
INK = (40, 40, 40)
PALETTE = [(31, 119, 180), (230, 120, 20), (44, 150, 44), (200, 45, 45), (130, 90, 180)]
# Background and cell colours: two fluorescent dyes, a tissue stain, phase contrast.
STAINS = [
    ((8, 12, 10), (70, 220, 100)),
    ((8, 8, 20), (90, 130, 250)),
    ((236, 196, 216), (110, 60, 145)),
    ((160, 160, 160), (70, 70, 70)),
]
GRIDS = [(1, 2), (1, 2), (2, 1), (1, 3), (2, 2), (2, 3)]
SUBJECTS = ["treated cells", "liver sections", "control cultures", "infected mice", "each strain"]


def write_figures(folder: Path, articles: int, per_article: int, seed: int) -> None:
    """JPEG figures, half of them compound, and labels.csv (file, label, article, caption).

    Some compounds have no gutter or letters and some singles have an inset, so methods err.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["file", "label", "article", "caption"])
        for article, number in itertools.product(range(articles), range(per_article)):
            compound = (article + number) % 2 == 0
            pixels, caption = draw_figure(rng, compound, style=article)
            name = f"synthetic-{article + 1:03}"
            path = folder / f"{name}-fig{number + 1}.jpg"
            path.write_bytes(cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes())
            table.writerow([path.name, "compound" if compound else "single", name, caption])


def draw_figure(rng: Generator, compound: bool, style: int) -> tuple[np.ndarray, str]:
    """RGB pixels and a caption. Figures of one `style` share their colours."""
    height, width = int(rng.integers(250, 340)), int(rng.integers(380, 480))
    canvas = np.full((height, width, 3), 255, np.uint8)
    rows, columns = GRIDS[rng.integers(len(GRIDS))] if compound else (1, 1)
    gutter, lettered = int(rng.choice([0, 2, 5, 8])), compound and rng.random() < 0.7
    kinds = rng.integers(len(PAINTERS), size=rows * columns)
    if rng.random() < 0.6:
        kinds[:] = kinds[0]
    tall, wide, sentences = height // rows, width // columns, []
    for index, kind in enumerate(kinds):
        top, left = index // columns * tall, index % columns * wide
        panel = canvas[top + gutter : top + tall - gutter, left + gutter : left + wide - gutter]
        paint, title = PAINTERS[kind]
        paint(panel, rng, style)
        sentences.append(f"{title} {rng.choice(SUBJECTS)}.")
        if lettered:
            _write(panel, "ABCDEF"[index], 3, 15, 0.55, _contrasting(panel))
            sentences[-1] = f"({'ABCDEF'[index]}) {sentences[-1]}"
    if not compound and rng.random() < 0.25:
        inset = canvas[14 : 14 + height // 3, -14 - width // 3 : -14]
        inset[:] = 255
        PAINTERS[kinds[0]][0](inset[2:-2, 2:-2], rng, style)
    return canvas, "Synthetic figure. " + " ".join(sentences if lettered else sentences[:1])


def _write(panel: np.ndarray, text: str, x: int, y: int, size: float, colour: Colour = INK) -> None:
    cv2.putText(panel, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)


def _contrasting(panel: np.ndarray) -> Colour:
    return INK if panel[:16, :16].mean() > 128 else (255, 255, 255)


def _axes(panel: np.ndarray, rng: Generator) -> np.ndarray:
    """Draw axes with ticks, and return the part of the panel inside them."""
    left, top, right, bottom = 32, 16, panel.shape[1] - 6, panel.shape[0] - 20
    cv2.polylines(panel, [np.array([(left, top), (left, bottom), (right, bottom)])], False, INK)
    step = rng.choice([1, 2, 5, 10, 25])
    for tick, y in enumerate(range(bottom, top + 8, -int(rng.integers(22, 50)))):
        cv2.line(panel, (left - 3, y), (left, y), INK)
        _write(panel, f"{tick * step:>3}", left - 25, y + 3, 0.33)
    for tick, x in enumerate(range(left, right - 8, int(rng.integers(28, 70)))):
        cv2.line(panel, (x, bottom), (x, bottom + 3), INK)
        _write(panel, str(tick * 2), x - 3, bottom + 14, 0.33)
    return panel[top:bottom, left + 1 : right]


def _curves(panel: np.ndarray, rng: Generator, style: int) -> None:
    plot = _axes(panel, rng)
    height, width = plot.shape[:2]
    x, joined = np.linspace(0.04, 0.96, rng.integers(6, 25)), rng.random() < 0.65
    for series in range(rng.integers(1, 4)):
        y = rng.uniform(0.3, 0.9) * x ** rng.uniform(0.3, 2) + rng.normal(0.06, 0.03, len(x))
        points = np.column_stack([x * width, (1 - y) * height]).astype(np.int32)
        colour = PALETTE[(style + series) % len(PALETTE)]
        if joined:
            cv2.polylines(plot, [points], False, colour, 1, cv2.LINE_AA)
        for point in points.tolist():
            cv2.circle(plot, point, 2, colour, -1, cv2.LINE_AA)


def _bars(panel: np.ndarray, rng: Generator, style: int) -> None:
    plot = _axes(panel, rng)
    height, width = plot.shape[:2]
    pitch = width // int(rng.integers(3, 11))
    for index, left in enumerate(range(3, width - pitch // 2, pitch)):
        top, half = int(height * rng.uniform(0.15, 0.8)), pitch // 3
        colour = PALETTE[(style + index % 2) % len(PALETTE)]
        cv2.rectangle(plot, (left, top), (left + 2 * half, height), colour, -1)
        cv2.drawMarker(plot, (left + half, top - 4), INK, cv2.MARKER_CROSS, 8)


def _micrograph(panel: np.ndarray, rng: Generator, style: int) -> None:
    height, width = panel.shape[:2]
    ground, stain = (np.array(colour, np.float32) for colour in STAINS[style % len(STAINS)])
    density, radius = np.zeros((height, width), np.float32), rng.uniform(4, 11)
    for _ in range(int(height * width / radius**2 * rng.uniform(0.01, 0.06)) + 2):
        centre, angle = (int(rng.integers(width)), int(rng.integers(height))), rng.uniform(0, 180)
        axes = 2 * radius * rng.uniform(0.7, 1.4, 2)
        for size, depth in ((1, rng.uniform(0.3, 0.6)), (0.4, 1)):
            cv2.ellipse(density, (centre, (axes * size).tolist(), angle), depth, -1)
    density += 0.25 * rng.random(density.shape, np.float32)
    density += cv2.resize(rng.uniform(-0.15, 0.1, (3, 3)), (width, height))
    shade = cv2.GaussianBlur(density, (5, 5), 1)[..., None]
    panel[:] = np.clip(ground + shade * (stain - ground), 0, 255)
    if rng.random() < 0.6:
        cv2.line(panel, (width - 36, height - 8), (width - 8, height - 8), _contrasting(panel), 2)


def _blot(panel: np.ndarray, rng: Generator, style: int) -> None:
    gel = panel[18:-6, 32:-6]
    height, width = gel.shape[:2]
    shade = np.full((height, width), rng.integers(200, 235), np.uint8)
    pitch = width // int(rng.integers(3, 9))
    for band, y in enumerate(range(12, height - 6, int(rng.integers(24, 60)))):
        _write(panel, str(120 // (band + 1)), 6, y + 21, 0.33)
        for x in range(pitch // 2, width - pitch // 3, pitch):
            axes = pitch // 3, int(rng.integers(1, 5))
            cv2.ellipse(shade, (x, y), axes, 0, 0, 360, (rng.uniform(20, 190),), -1)
    gel[:] = cv2.GaussianBlur(shade, (7, 7), 1.5)[..., None]


PAINTERS: list[tuple[Callable[[np.ndarray, Generator, int], None], str]] = [
    (_curves, "Growth over time in"),
    (_bars, "Mean expression in"),
    (_micrograph, "Micrograph of"),
    (_micrograph, "Staining of"),
    (_blot, "Western blot of"),
]
