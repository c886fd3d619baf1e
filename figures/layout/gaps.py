"""Every place where a box might be cut in two. Generous: a model chooses among them."""

import cv2
import numpy as np

from figures.layout.sheet import ACROSS, ALONG, INK, SEAM

# Bare paper; an even strip of any tone; a strip that only a shared title or legend crosses;
# a step between abutting pictures; the thinnest place where panels overlap.
BARE, EVEN, CROSSED, STEP, THIN = range(5)
MOST = {BARE: 16, EVEN: 8, CROSSED: 8, STEP: 6, THIN: 3}
SMALLEST_PANEL = 18


def find_gaps(whole: np.ndarray, middle: np.ndarray, span: int) -> np.ndarray:
    """(n, 3) rows of start, end and kind, from a box's profiles and those of its middle band.

    `span` is the length of a cut. A step has no width: its start and end are equal.
    """
    length = whole.shape[1]
    taken = np.zeros(length, bool)
    gaps = []

    def offer(kind: int, places: list[tuple[int, int]], clearance: int = 0) -> None:
        room = MOST[kind]
        for start, end in places:
            inside = start >= SMALLEST_PANEL and end <= length - SMALLEST_PANEL
            if room and inside and not taken[start - clearance : end + clearance].any():
                gaps.append((start, end, kind))
                taken[start - 1 : end + 1] = True
                room -= 1

    offer(BARE, _runs(whole[INK] == 0))
    offer(EVEN, _runs(whole[ALONG] <= 0.012 * span))
    offer(CROSSED, _runs(middle[INK] == 0) + _runs(middle[ALONG] <= 0.006 * span))
    # A black margin of one scan is an even strip, and the true border is a step at its end.
    taken[:] = False
    for start, end, kind in gaps:
        taken[start:end] = kind == BARE or end - start < 8
    offer(STEP, [(at, at) for at in _peaks(whole[SEAM], 0.2 * span, 9)], 2)
    for start, end, _ in gaps:
        taken[start:end] = True
    busy = whole[ALONG] + whole[ACROSS] / 2 + (whole[INK] - whole[INK].min()) / 4
    busy = cv2.blur(busy.astype(np.float32)[None], (5, 1))[0]
    offer(THIN, [(at, at + 1) for at in _peaks(-busy, -0.5 * busy.mean(), 61)], 10)
    return np.array(gaps, int).reshape(-1, 3)


def _runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The runs of True, widest first."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    ends = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return sorted(zip(ends[::2], ends[1::2], strict=True), key=lambda run: run[0] - run[1])


def _peaks(values: np.ndarray, least: float, window: int) -> list[int]:
    """Local maxima above `least`, highest first."""
    values = values.astype(np.float32)
    highest = cv2.dilate(values[None], np.ones((1, window), np.uint8))[0]
    at = np.flatnonzero((values == highest) & (values > least))
    return at[np.argsort(-values[at], kind="stable")].tolist()
