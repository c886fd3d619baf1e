"""A figure's panels with their letters and captions, for the command line and the portal."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.folders import Entry
from core.images import Image
from core.method import Method
from core.samples import Samples
from figures.letters import label_panels
from figures.panels import split_panels, whole_box
from glint.reading import Collection

CHUNK_FIGURES = 32


class Panel(NamedTuple):
    """Without a letter that is certain, `caption` is usually the figure's whole caption."""

    x0: int
    y0: int
    x1: int
    y1: int
    letter: str
    caption: str


def panel_boxes(image: Image, compound: bool, method: Method | None, caption: str) -> np.ndarray:
    """(n, 4) boxes in reading order. A single figure has one: the whole image."""
    return split_panels(image, method, caption) if compound else whole_box(image)


def describe_panels(image: Image, boxes: ArrayLike, caption: str) -> list[Panel]:
    rows = np.reshape(boxes, (-1, 4)).astype(int)
    texts = label_panels(image, rows, caption)
    return [Panel._make([*box, *text]) for box, text in zip(rows.tolist(), texts, strict=True)]


def split_figure(image: Image, method: Method, caption: str = "") -> list[Panel]:
    """Judge the figure with a fitted method, and split it if it is compound."""
    score = method.decision_function(Samples([method.extractor(image)], [caption]))[0]
    boxes = panel_boxes(image, bool(score >= method.threshold), method, caption)
    return describe_panels(image, boxes, caption)


def split_collection(collection: Collection, method: Method) -> list[tuple[str, Panel]]:
    """Each panel with its file's name. Unusable files gather in the collection's `problems`."""
    figures = collection.each(partial(_split_entry, method), "Splitting", CHUNK_FIGURES)
    return [(entry.name, panel) for entry, panels in figures for panel in panels]


def _split_entry(method: Method, image: Image, entry: Entry) -> list[Panel]:
    return split_figure(image, method, entry.caption)
