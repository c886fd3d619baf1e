"""Synthetic dark-field slides for the demo and tests. They say nothing about real hemozoin."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from core.images import Image, encode_image
from detection import synthetic_objects as draw
from detection.find_boxes import cut_thumbnail

FIELD_SHAPE = (384, 512)
OBJECTS_PER_FIELD = 14
# Each cell or object gets a square of this side, so that none hides another.
PLOT = 44


@dataclass(frozen=True)
class TrueObject:
    """`field` is the file's path below the folder that was written, as "slide/name.png"."""

    field: str
    x: int
    y: int
    label: str

    @property
    def slide(self) -> str:
        return self.field.partition("/")[0]


@dataclass(frozen=True)
class Optics:
    """What differs from slide to slide. `gain` is exposure times white balance, per channel."""

    gain: np.ndarray
    background: float
    noise: float

    @classmethod
    def random(cls, rng: Generator) -> "Optics":
        gain = rng.uniform(0.8, 1.2) * rng.lognormal(0, 0.04, 3)
        return cls(gain, rng.uniform(0.04, 0.07), rng.uniform(0.005, 0.012))

    def photograph(self, light: np.ndarray, rng: Generator) -> Image:
        exposed = (light + self.background) * self.gain.astype(np.float32)
        noise = (
            rng.standard_normal(light.shape, np.float32) * self.noise * np.sqrt(0.5 + 5 * exposed)
        )
        return Image(np.rint(255 * np.clip(exposed + noise, 0, 1)).astype(np.uint8))


def make_field(
    rng: Generator,
    optics: Optics,
    labels: Sequence[str],
    shape: tuple[int, int] = FIELD_SHAPE,
) -> tuple[Image, np.ndarray, int]:
    """An unevenly lit field, the (x, y) of each labelled object, and the number of red cells."""
    height, width = shape
    light = np.zeros((height, width, 3), np.float32)
    rows, columns = np.mgrid[: height // PLOT, : width // PLOT].reshape(2, -1)
    plots = rng.permutation(np.stack([columns, rows], 1) * PLOT + PLOT // 2)
    plots += rng.integers(-4, 5, plots.shape)
    centres, cells = np.empty((len(labels), 2), int), 0
    for i, label in enumerate(labels):
        in_cell = label != "distractor" or rng.random() < 0.5
        if in_cell:
            _add(light, draw.red_cell(rng), plots[i])
            cells += 1
        centres[i] = plots[i] + rng.integers(-5, 6, 2)
        _add(light, _draw_object(rng, label), centres[i])
    for plot in plots[len(labels) :]:
        if rng.random() < 0.8:
            _add(light, draw.red_cell(rng), plot)
            cells += 1
    y, x = np.ogrid[:height, :width]
    off_axis = (x / width - rng.uniform(0.3, 0.7)) ** 2 + (y / height - rng.uniform(0.3, 0.7)) ** 2
    falloff = (1 - 0.35 * off_axis).astype(np.float32)[..., None]
    lit = (light + optics.background) * falloff - optics.background
    return optics.photograph(lit, rng), centres, cells


def make_objects(rng: Generator, optics: Optics, labels: Sequence[str]) -> list[Image]:
    """A thumbnail per label, framed as those of found objects are."""
    thumbnails = []
    for start in range(0, len(labels), 16):
        image, centres, _ = make_field(rng, optics, labels[start : start + 16], (4 * PLOT,) * 2)
        thumbnails += [cut_thumbnail(image, (x, y, x + 1, y + 1)) for x, y in centres]
    return thumbnails


def pick_labels(rng: Generator, count: int, positive_share: float) -> list[str]:
    """Shuffled labels, of which about one positive in ten is a gametocyte."""
    positives = int(np.ceil(count * positive_share))
    labels = ["gametocyte" if rng.random() < 0.1 else "hemozoin" for _ in range(positives)]
    return rng.permutation(labels + ["distractor"] * (count - positives)).tolist()


def write_objects(folder: Path, slides: int, per_slide: int, seed: int) -> None:
    """Thumbnails and labels.csv (file,label,slide). Every third slide holds only distractors."""
    rows = []
    for number in range(1, slides + 1):
        rng, slide = np.random.default_rng([seed, 0, number]), f"synthetic-set-{number:02}"
        labels = pick_labels(rng, per_slide, 0.5 if number % 3 else 0)
        for i, thumbnail in enumerate(make_objects(rng, Optics.random(rng), labels)):
            name = f"{slide}-{i + 1:03}.png"
            _save(thumbnail, folder / name)
            rows.append((name, labels[i], slide))
    _write_table(folder / "labels.csv", ("file", "label", "slide"), rows)


def write_slides(folder: Path, slides: int, fields_per_slide: int, seed: int) -> list[TrueObject]:
    """A folder of fields per slide, and slides.csv (slide,status,patient,red_cells).

    Odd slides are positive. Slides 1 and 3 share a patient, as do 2 and 4, 9 and 11, and so on.
    """
    truth, rows = [], []
    for number in range(1, slides + 1):
        rng, slide = np.random.default_rng([seed, 1, number]), f"synthetic-slide-{number:02}"
        optics, red_cells = Optics.random(rng), 0
        share = rng.uniform(0.35, 0.65) if number % 2 else 0
        for i in range(1, fields_per_slide + 1):
            name = f"{slide}/field-{i:03}.png"
            labels = pick_labels(rng, OBJECTS_PER_FIELD + int(rng.integers(-3, 4)), share)
            image, centres, cells = make_field(rng, optics, labels)
            _save(image, folder / name)
            red_cells += cells
            for (x, y), label in zip(centres.tolist(), labels, strict=True):
                truth.append(TrueObject(name, x, y, label))
        patient = number - 2 if number % 8 in (3, 4) else number
        status = "positive" if share else "negative"
        rows.append((slide, status, f"synthetic-patient-{patient:02}", red_cells))
    _write_table(folder / "slides.csv", ("slide", "status", "patient", "red_cells"), rows)
    return truth


def _draw_object(rng: Generator, label: str) -> np.ndarray:
    if label == "distractor":
        return (draw.dust, draw.bubble, draw.debris)[rng.choice(3, p=(0.45, 0.25, 0.3))](rng)
    return draw.gametocyte(rng) if label == "gametocyte" else draw.hemozoin(rng)


def _add(light: np.ndarray, patch: np.ndarray, centre: np.ndarray) -> None:
    left, top = centre - draw.SIDE // 2
    window = light[max(top, 0) : top + draw.SIDE, max(left, 0) : left + draw.SIDE]
    window += patch[max(-top, 0) :, max(-left, 0) :][: window.shape[0], : window.shape[1]]


def _save(image: Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_image(image))


def _write_table(path: Path, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
