"""The candidate cuts of a box, each described by what lies on it and on its two sides."""

from dataclasses import dataclass

import numpy as np

from figures.layout import cut_features
from figures.layout.gaps import SMALLEST_PANEL, find_gaps
from figures.layout.sheet import INK, Box, Sheet, areas, turned

MOST_PARTS = 60


@dataclass(frozen=True)
class Cuts:
    """`places` has a row of axis, start, end and kind per cut; `table` a row of numbers."""

    box: Box
    places: np.ndarray
    table: np.ndarray
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.places)

    def strip(self, index: int) -> Box:
        axis, start, end, _ = self.places[index].tolist()
        _, y0, _, y1 = turned(self.box, axis)
        return turned((start, y0, end, y1), axis)

    def sides(self, index: int) -> tuple[Box, Box]:
        """The two boxes that a cut leaves. They share the strip, unless it is a thin line."""
        axis, start, end, _ = self.places[index].tolist()
        if end - start > 6:
            start = end = (start + end) // 2
        x0, y0, x1, y1 = turned(self.box, axis)
        return turned((x0, y0, start, y1), axis), turned((end, y0, x1, y1), axis)


def find_cuts(sheet: Sheet, box: Box, letters: np.ndarray) -> Cuts:
    """`letters` are rows of box, place in the alphabet and probability."""
    places, tables = [np.zeros((0, 4), int)], []
    names: tuple[str, ...] = ()
    parts = _within(sheet.parts, box)[:MOST_PARTS]
    own_letters = _within(letters, box)
    profiles = [sheet.profiles(box, axis) for axis in (0, 1)]
    for axis, whole in enumerate(profiles):
        x0, y0, x1, y1 = turned(box, axis)
        length, span = x1 - x0, y1 - y0
        if length < 2 * SMALLEST_PANEL or span < 6:
            continue
        middle = sheet.profiles(turned((x0, y0 + span // 5, x1, y1 - span // 5), axis), axis)
        gaps = find_gaps(whole, middle, span)
        if not len(gaps):
            continue
        start, end, kind = gaps.T
        columns = (
            {"axis": axis, "share_of_figure": length * span / areas(np.array(sheet.content))}
            | cut_features.of_geometry(start, end, kind, length, span)
            | cut_features.of_surroundings(start, end, whole / span, middle / span)
            | cut_features.of_repetition(start, end, whole)
            | cut_features.of_margins(start, end, whole, span)
            | {"bare_the_other_way": np.count_nonzero(profiles[1 - axis][INK] == 0) / span}
            | cut_features.of_likeness(sheet, box, axis, start, end)
            | cut_features.of_parts(start, end, _local(parts, box, axis), length, span)
            | cut_features.of_letters(start, end, _local(own_letters, box, axis), length, span)
            | {
                "letters_in_figure": letters[:, 5].sum(),
                "surest_letter": letters[:, 5].max(initial=0),
            }
        )
        table = np.empty((len(columns), len(gaps)), np.float32)
        for row, values in enumerate(columns.values()):
            table[row] = values
        names = tuple(columns)
        tables.append(table.T)
        places.append(np.column_stack([np.full(len(gaps), axis), gaps + np.array([x0, x0, 0])]))
    table = np.vstack(tables) if tables else np.zeros((0, 0), np.float32)
    return Cuts(box, np.vstack(places), table, names)


def _within(things: np.ndarray, box: Box) -> np.ndarray:
    """The rows whose boxes reach well into `box`, clipped to it."""
    clipped = things.astype(float)
    clipped[:, :4] = clipped[:, :4].clip(box[:2] * 2, box[2:] * 2)
    return clipped[areas(clipped) > np.minimum(0.5 * areas(things), 2000)]


def _local(things: np.ndarray, box: Box, axis: int) -> np.ndarray:
    """Boxes measured from the corner of `box`, and turned."""
    local = things.copy()
    local[:, :4] -= box[:2] * 2
    if axis:
        local[:, :4] = local[:, [1, 0, 3, 2]]
    return local
