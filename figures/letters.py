"""Give each panel its letter and its part of the caption, where that is certain enough."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from core.images import Image
from figures.captions import PLACE_GRIDS, split_caption
from figures.letters_drawn import read_letters
from figures.panels import reading_order

# With more panels, authors depart from the order of reading too often to rely on it unseen.
_MOST_PANELS_BY_ORDER = 3


class PanelText(NamedTuple):
    letter: str
    caption: str


def label_panels(image: Image, boxes: ArrayLike, caption: str) -> list[PanelText]:
    """One PanelText per box, in the boxes' order. In doubt: no letter and the whole caption.

    Panels that the caption names by place ("left", "right") get their part but no letter.
    """
    panels = np.reshape(boxes, (-1, 4)).astype(int)
    parts = split_caption(caption)
    names = list(parts)
    if names and len(names) == len(panels):
        if len(names[0]) > 1:
            if places := _places(panels, names):
                return [PanelText("", parts[place]) for place in places]
        elif order := letter_order(image, panels):
            return [PanelText(names[rank], parts[names[rank]]) for rank in order]
    return [PanelText("", caption)] * len(panels)


def letter_order(image: Image, boxes: np.ndarray) -> list[int] | None:
    """Each panel's place in the alphabet, from the letters drawn on it and from its position."""
    count = len(boxes)
    drawn = read_letters(cv2.cvtColor(image.rgb8(), cv2.COLOR_RGB2GRAY), boxes)
    if len(drawn) == count:
        return [drawn[panel] for panel in range(count)]
    by_rows, by_columns = reading_ranks(boxes), reading_ranks(boxes[:, [1, 0, 3, 2]])
    if by_rows == by_columns and count <= _MOST_PANELS_BY_ORDER:
        # One stray letter, such as an axis title, doesn't outweigh a plain order.
        return by_rows if sum(by_rows[panel] != drawn[panel] for panel in drawn) < 2 else None
    fitting = {
        tuple(order)
        for order in (by_rows, by_columns)
        if all(order[panel] == rank for panel, rank in drawn.items())
    }
    return list(fitting.pop()) if len(fitting) == 1 and 2 * len(drawn) >= count else None


def reading_ranks(boxes: np.ndarray) -> list[int]:
    """Each box's place in reading order."""
    ordered = reading_order(boxes).tolist()
    indexes = sorted(range(len(boxes)), key=lambda index: ordered.index(boxes[index].tolist()))
    return np.argsort(indexes).tolist()


def _places(boxes: np.ndarray, names: list[str]) -> list[str] | None:
    """Each panel's place, if the panels lie as the caption says."""
    grid = np.array(next(g for g in PLACE_GRIDS if sorted(np.ravel(g)) == names))
    ranks = reading_ranks(boxes)
    cells = boxes[np.argsort(ranks)].reshape(*grid.shape, 4)
    x, y = (cells[..., 0] + cells[..., 2]) / 2, (cells[..., 1] + cells[..., 3]) / 2
    across = (x[:, 1:] > cells[:, :-1, 2]) & (x[:, :-1] < cells[:, 1:, 0])
    level = np.minimum(cells[:, 1:, 3], cells[:, :-1, 3]) > np.maximum(
        cells[:, 1:, 1], cells[:, :-1, 1]
    )
    down = (y[1:] > cells[:-1, :, 3]) & (y[:-1] < cells[1:, :, 1])
    return grid.ravel()[ranks].tolist() if across.all() and level.all() and down.all() else None
