"""Numbers that describe candidate cuts, a column at a time.

Every function sees the cuts as vertical: `start` and `end` bound each cut's strip, `length` is
the box's width and `span` its height.
"""

import numpy as np

from figures.layout.gaps import BARE, SMALLEST_PANEL
from figures.layout.letters import SURE
from figures.layout.sheet import ACROSS, ALONG, GREY, INK, SEAM, SIDE, Box, Sheet, areas, turned

Columns = dict[str, np.ndarray | float]
MAPS = {"ink": INK, "along": ALONG, "across": ACROSS, "seam": SEAM, "grey": GREY}


def of_geometry(
    start: np.ndarray, end: np.ndarray, kind: np.ndarray, length: int, span: int
) -> Columns:
    width, smaller = end - start, np.minimum(start, length - end)
    position = (start + end) / (2 * length)
    bare = width * (kind == BARE)
    same_kind = kind[:, None] == kind
    peers = same_kind & (width >= 0.7 * width[:, None])
    distance = (start + end - (start + end)[:, None]) / 2
    shares = np.array([1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4])
    misses = np.maximum(np.abs(position[:, None] - shares) - (width / (2 * length))[:, None], 0)
    return {
        "kind": kind,
        "length": length / SIDE,
        "span": span / SIDE,
        "aspect": np.log(length / span),
        "width": width / SIDE,
        "width_to_side": width / smaller,
        "width_to_widest": width / (bare.max() + 1),
        "width_to_others": width / (((same_kind * width).sum(1) - width) / same_kind.sum(1) + 1),
        "peers": peers.sum(1),
        "bare_gaps": np.count_nonzero(bare),
        "peer_before": np.where(peers & (distance < 0), -distance, start[:, None]).min(1) / span,
        "peer_after": np.where(peers & (distance > 0), distance, length - end[:, None]).min(1)
        / span,
        "position": position,
        "smaller_side": smaller / SIDE,
        "smaller_share": smaller / length,
        "smaller_aspect": np.log(smaller / span),
        "off_half": misses[:, 0],
        "off_even_share": misses.min(1),
    }


def of_surroundings(
    start: np.ndarray, end: np.ndarray, whole: np.ndarray, middle: np.ndarray
) -> Columns:
    """The mean of each map on the cut, close by, and over each side."""
    length = whole.shape[1]
    running = np.zeros((len(whole), length + 1))
    np.cumsum(whole, 1, out=running[:, 1:])
    running[GREY] /= 255
    zones = {
        "on": (start, np.maximum(end, start + 1)),
        "just_before": (start - 4, start - 1),
        "just_after": (end + 1, end + 4),
        "near_before": (start - SMALLEST_PANEL, start),
        "near_after": (end, end + SMALLEST_PANEL),
        "before": (0 * start, start),
        "after": (end, 0 * end + length),
    }
    low, high = np.array(list(zip(*zones.values(), strict=True)))
    means = (running[:, high] - running[:, low]) / (high - low)
    columns: Columns = {
        f"{name}_{zone}": means[row, column]
        for name, row in MAPS.items()
        for column, zone in enumerate(zones)
    }
    around = np.arange(-2, 3)
    seams = whole[SEAM, start[:, None] + around].max(1), whole[SEAM, end[:, None] + around].max(1)
    busy = means[ALONG, -2:] + means[ACROSS, -2:] + 1e-3
    return columns | {
        "along_on_middle": middle[ALONG, (start + end) // 2],
        "seam_strong": np.maximum(*seams),
        "seam_weak": np.minimum(*seams),
        "seam_to_strongest": np.maximum(*seams) / (whole[SEAM, 5:-5].max() + 0.01),
        "long_lines": np.count_nonzero(whole[SEAM] > 0.5),
        "busy_balance": busy.min(0) / busy.max(0),
        "ink_balance": means[INK, -2:].min(0) / (means[INK, -2:].max(0) + 1e-3),
    }


def of_repetition(start: np.ndarray, end: np.ndarray, whole: np.ndarray) -> Columns:
    """How well the profiles match themselves when shifted by the size of the smaller side."""
    length = whole.shape[1]
    signals = np.sqrt(whole[[INK, ALONG, ACROSS]])
    signals -= signals.mean(1, keepdims=True)
    size = 1 << (2 * length - 1).bit_length()
    match = np.fft.irfft(np.abs(np.fft.rfft(signals, size)) ** 2)[:, :length]
    match = (match / (match[:, :1] + 1e-6)).mean(0) * length / (length - np.arange(length) + 10)
    lag = np.minimum(end, length - start)
    near = np.clip(lag[:, None] + np.arange(-12, 13), 8, length - 1)
    return {
        "repeats_exactly": match[near[:, 10:15]].max(1),
        "repeats_nearly": match[near].max(1),
        "repeats_anywhere": match[length // 8 : 2 * length // 3].max(),
    }


def of_margins(start: np.ndarray, end: np.ndarray, whole: np.ndarray, span: int) -> Columns:
    """Does the second side begin as the first does (title, ticks, axis), and end as it does?"""
    length = whole.shape[1]
    steps = np.arange(48)

    def unlike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        a, b = (whole[:3].take(at, 1, mode="clip") for at in (first, second))
        return np.abs(a - b).sum((0, 2)) / ((a + b).sum((0, 2)) + 1)

    lines = np.concatenate([[0], np.flatnonzero(whole[SEAM] > 0.4 * span), [length]])
    line_before = start - lines[np.searchsorted(lines, start + 1) - 1]
    line_after = lines[np.searchsorted(lines, end)] - end
    return {
        "begin_unlike": unlike(steps[None], end[:, None] + steps),
        "end_unlike": unlike(length - 1 - steps[None], start[:, None] - 1 - steps),
        "line_before": line_before / SIDE,
        "line_after": line_after / SIDE,
        "line_after_to_first": (line_after - lines[1]) / SIDE,
        "line_before_to_last": (line_before - length + lines[-2]) / SIDE,
    }


def of_likeness(sheet: Sheet, box: Box, axis: int, start: np.ndarray, end: np.ndarray) -> Columns:
    """Do the two sides fill the same rows, and does the picture carry on across the cut?"""
    x0, y0, x1, y1 = turned(box, axis)
    at = x0 + np.stack([0 * start, start - 5, start - 2, start, end, end + 2, end + 5, 0 * end])
    at[-1] = x1
    sums = sheet.sums(axis)

    def rows(table: int, low: list[int], high: list[int]) -> np.ndarray:
        running = sums[table, y0 : y1 + 1].T
        running = running[at[high]] - running[at[low]]
        return (running[..., 1:] - running[..., :-1]).astype(np.float32)

    ink = rows(0, [0, 4], [3, 7])
    beside = rows(5, [1, 5], [2, 6])
    filled = ink > 0
    top, bottom = filled.argmax(2), filled[..., ::-1].argmax(2)
    span = y1 - y0
    return {
        "ink_match": _correlation(*ink),
        "edge_match": _correlation(*rows(1 + axis, [0, 4], [3, 7])),
        "carries_on": _correlation(*beside),
        "tone_jump": np.abs(beside[0] - beside[1]).mean(1) / (3 * 255),
        "filled_before": filled[0].mean(1),
        "filled_after": filled[1].mean(1),
        "top_offset": (top[1] - top[0]) / span,
        "bottom_offset": (bottom[1] - bottom[0]) / span,
        "shorter_side": 1 - (top + bottom).max(0) / span,
    }


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    a, b = a - a.sum(1, keepdims=True) / a.shape[1], b - b.sum(1, keepdims=True) / b.shape[1]
    return np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b) + 1)


def of_parts(
    start: np.ndarray, end: np.ndarray, parts: np.ndarray, length: int, span: int
) -> Columns:
    """The largest piece of ink on each side (axes, a photo, or only a word) and on the cut."""
    parts = np.vstack([parts, np.zeros(5)])
    size = areas(parts)
    before, after = parts[:, 2] <= end[:, None] + 2, parts[:, 0] >= start[:, None] - 2
    crossing = ~(before | after)
    before[:, -1] = after[:, -1] = True
    columns: Columns = {"crossing": crossing.sum(1), "crossing_size": (crossing * size).max(1)}
    columns["crossing_size"] /= length * span
    largest = []
    for name, side, room, gap in (
        ("before", before, start, start[:, None] - parts[:, 2]),
        ("after", after, length - end, parts[:, 0] - end[:, None]),
    ):
        index = (side * (size + 1)).argmax(1)
        big = side & (size > 0.3 * size[index, None])
        largest.append(parts[index, 2:4] - parts[index, :2] + 1)
        columns |= {
            f"part_share_{name}": size[index] / (room * span),
            f"part_span_{name}": largest[-1][:, 1] / span,
            f"part_length_{name}": largest[-1][:, 0] / SIDE,
            f"big_parts_{name}": big.sum(1),
            f"parts_{name}": side.sum(1),
            f"big_part_distance_{name}": np.where(big, gap, length).min(1) / SIDE,
        }
    alike = np.minimum(*largest) / np.maximum(*largest)
    return columns | {
        "parts_alike_length": alike[:, 0],
        "parts_alike_span": alike[:, 1],
        "lesser_part": np.sqrt(np.minimum(largest[0].prod(1), largest[1].prod(1))) / SIDE,
    }


def of_letters(
    start: np.ndarray, end: np.ndarray, letters: np.ndarray, length: int, span: int
) -> Columns:
    """Panel letters on each side, and whether they sit alike in the two."""
    letters = np.vstack([letters, np.zeros(6)])
    weight = letters[:, 5]
    after = letters[:, 0] + letters[:, 2] > (start + end)[:, None]
    sure = weight > SURE
    first = [np.where(side & sure, letters[:, 0], 2 * length).min(1) for side in (~after, after)]
    last = [np.where(side & sure, letters[:, 2], -length).max(1) for side in (~after, after)]
    best = (~after * weight).max(1), (after * weight).max(1)
    return {
        "letters_in_box": weight.sum(),
        "letters_before": (~after * weight).sum(1),
        "letters_after": (after * weight).sum(1),
        "letter_at_top_after": (after * weight * (letters[:, 1] < 25)).max(1),
        "letter_at_bottom_before": (~after * weight * (letters[:, 3] > span - 25)).max(1),
        "letter_before": best[0],
        "letter_after": best[1],
        "letter_both": np.minimum(*best),
        "first_letter_before": first[0] / SIDE,
        "first_letter_after": (first[1] - end) / SIDE,
        "last_letter_before": (start - last[0]) / SIDE,
        "letters_lead_alike": np.abs(first[1] - end - first[0]) / SIDE,
        "letters_trail_alike": np.abs(start - last[0] - length + last[1]) / SIDE,
    }
