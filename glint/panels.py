"""A figure's panels with their letters and captions, for the command line and the portal."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.errors import GlintError, Problem
from core.folders import Entry
from core.images import AMBIGUOUS_PEAK, BIT_DEPTH_QUESTION, Image, read_image
from core.method import Method
from core.samples import Samples
from figures.letters import label_panels
from figures.panels import split_panels, whole_box
from glint.parallel import chunks, spread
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
    tasks = chunks(collection.entries, CHUNK_FIGURES, collection.processes)
    work = spread(partial(_split_chunk, collection, method), tasks, collection.processes)
    rows, peaks = [], []
    for own_rows, problems, own_peaks in collection.progress(work, len(tasks), "Splitting"):
        rows += own_rows
        peaks += own_peaks
        collection.problems += problems
    if peaks and max(peaks) <= AMBIGUOUS_PEAK:
        raise GlintError(BIT_DEPTH_QUESTION)
    return rows


def _split_chunk(
    collection: Collection, method: Method, entries: Sequence[Entry]
) -> tuple[list[tuple[str, Panel]], list[Problem], list[int]]:
    """A figure at a time, so that its verdict and its panels come from one decoding."""
    rows, problems, peaks = [], [], []
    for entry in entries:
        try:
            image = read_image(collection.files[entry.name], collection.bit_depth)
            if image.white_assumed:
                peaks.append(int(image.pixels.max()))
            rows += [(entry.name, panel) for panel in split_figure(image, method, entry.caption)]
        except GlintError as error:
            problems.append(Problem(entry.name, str(error)))
    return rows, problems, peaks
