"""A figure's arrangement as one row of numbers."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor
from core.trees import sigmoid
from figures.layout.cuts import Cuts
from figures.layout.gaps import BARE
from figures.layout.gist import OUTPUTS, gist
from figures.layout.reading import Reading
from figures.layout.sheet import SEAM, Sheet, areas

Numbers = dict[str, float]
NO_CUT = -10.0
# Repetition is sought in a 96 × 96 map of detail, between every two of its rows or columns.
LAGS = np.abs(np.subtract.outer(np.arange(96), np.arange(96))).ravel()
PAIRS_BY_LAG = np.bincount(LAGS)
# What is passed on about the likeliest cut.
KEPT = (
    "width",
    "smaller_share",
    "ink_match",
    "repeats_nearly",
    "lesser_part",
    "seam_strong",
    "parts_alike_span",
    "parts_alike_length",
    "along_on",
    "ink_on",
    "carries_on",
    "peers",
    "edge_match",
    "off_half",
    "width_to_widest",
    "crossing_size",
    "letter_both",
    "busy_balance",
    "shorter_side",
    "tone_jump",
    "bare_gaps",
    "smaller_aspect",
    "part_share_before",
    "part_share_after",
    "begin_unlike",
    "end_unlike",
    "repeats_exactly",
    "width_to_side",
    "crossing",
    "part_span_before",
    "part_span_after",
    "bare_the_other_way",
)


@dataclass(frozen=True)
class LayoutFeatures(Extractor):
    # Refitting anything in fitted/ changes the features too.
    version = 2

    def __call__(self, image: Image) -> np.ndarray:
        return np.array(list(describe(image).values()), np.float32)


@cache
def feature_names() -> list[str]:
    return list(describe(Image(np.zeros((8, 8), np.uint8))))


def describe(image: Image) -> Numbers:
    """The first number is the log-odds of compound, as the ready-fitted parts alone see it."""
    reading = Reading(image)
    sheet = reading.sheet
    row = _cuts(*reading.judge(sheet.content)) | _letters(reading.letters)
    row |= {f"gist_{name}": value for name, value in zip(OUTPUTS, gist(sheet), strict=True)}
    first_guess = 0.5 * row["best_cut"] + 0.75 * row["gist_compound"]
    return {"first_guess": first_guess} | row | _parts(sheet) | _content(sheet)


def _cuts(cuts: Cuts, odds: np.ndarray) -> Numbers:
    ranked = np.append(np.sort(odds)[::-1], [NO_CUT] * 3)
    by_axis = [odds[cuts.places[:, 0] == axis].max(initial=NO_CUT) for axis in (0, 1)]
    bare = cuts.places[:, 3] == BARE
    row = {
        "best_cut": ranked[0],
        "second_cut": ranked[1],
        "third_cut": ranked[2],
        "best_vertical_cut": by_axis[0],
        "best_horizontal_cut": by_axis[1],
        "best_gutter": odds[bare].max(initial=NO_CUT),
        "best_seam_or_line": odds[~bare].max(initial=NO_CUT),
        "expected_cuts": np.sqrt(sigmoid(odds).sum()),
    }
    best = dict(zip(cuts.names, cuts.table[odds.argmax()], strict=True)) if len(cuts) else {}
    return row | {f"cut_{name}": best.get(name, 0) for name in KEPT}


def _letters(letters: np.ndarray) -> Numbers:
    belief = [letters[letters[:, 4] == place, 5].max(initial=0) for place in range(3)]
    return {
        "letter_a": belief[0],
        "letter_b": belief[1],
        "letter_c": belief[2],
        "letters_a_and_b": min(belief[:2]),
        "letters": np.sqrt(letters[:, 5].sum()),
    }


def _parts(sheet: Sheet) -> Numbers:
    """The largest pieces of ink: one in a single chart, several alike in a compound."""
    parts = np.vstack([sheet.parts, np.zeros((4, 5))])
    shares = areas(parts) / areas(np.array(sheet.content))
    sides = parts[:8, 2:4] - parts[:8, :2] + 1
    alike = (np.minimum(sides, sides[:, None]) / np.maximum(sides, sides[:, None])).prod(2)
    np.fill_diagonal(alike, 0)
    return {f"part_{k + 1}_size": shares[k] ** 0.5 for k in range(4)} | {
        "part_2_to_1": shares[1] / (shares[0] + 1e-3),
        "part_1_twin": alike[0].max(),
        "part_1_filled": parts[0, 4] / (areas(parts[0]) + 1),
        "twin_parts_share": shares[:8] @ (alike.max(1) > 0.8),
        "large_parts": np.sqrt(np.count_nonzero(shares > 0.03)),
        "middling_parts": np.sqrt(np.count_nonzero((shares > 0.003) & (shares <= 0.03))),
        "small_parts": np.log1p(np.count_nonzero(shares <= 0.003)),
    }


def _content(sheet: Sheet) -> Numbers:
    """What kind of picture it is, and whether it repeats itself."""
    x0, y0, x1, y1 = sheet.content
    grey = sheet.grey[y0:y1:3, x0:x1:3]
    row = {
        "aspect": np.log((x1 - x0) / (y1 - y0)),
        "elongation": abs(np.log((x1 - x0) / (y1 - y0))),
        "dark": np.mean(grey < 50),
        "ink": sheet.ink[y0:y1:3, x0:x1:3].mean(),
    }
    detail = (
        cv2.resize(cv2.blur(sheet.contrast[y0:y1, x0:x1], (5, 5)), (96, 96)).astype(np.float32)
        ** 0.5
    )
    row["detail"] = detail.mean()
    detail -= cv2.blur(detail, (15, 15))
    for axis, name in enumerate(("across", "down")):
        lines = detail.T if axis else detail
        products = lines.T @ lines
        match = np.bincount(LAGS, products.ravel()) / PAIRS_BY_LAG
        match /= match[0] + 1e-3
        row[f"repeats_{name}_halves"] = match[42:56].max()
        row[f"repeats_{name}_thirds"] = match[22:37].max()
        row[f"repeats_{name}_finely"] = match[5:20].max()
        row[f"repeats_{name}_sharply"] = match[22:56].max() - np.median(match[22:56])
        row[f"mirrored_{name}"] = np.trace(products[::-1]) / (np.trace(products) + 1e-3)
        seams = sheet.profiles(sheet.content, axis)[SEAM] / ((x1 - x0) if axis else (y1 - y0))
        row[f"long_lines_{name}"] = np.sqrt(np.count_nonzero(seams > 0.5))
    return row
