"""What a caption says about panels. A caption that says nothing counts as no caption."""

import re

import numpy as np

from figures.captions import panel_names

_WORDS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "left": r"\bleft\b",
        "right": r"\bright\b",
        "top": r"\b(?:top|upper|above)\b",
        "bottom": r"\b(?:bottom|lower|below)\b",
        "marker": r"\( ?[ab] ?\)",
        "panels": r"\b(?:panels?|sub-?(?:figure|plot)s?)\b",
        "plural": r"\b(?:plots|graphs|charts|histograms|(?:micro|photo|radio)graphs|examples)\b",
        "diagram": r"\b(?:flow ?(?:chart|diagram)|schematic|overview|architecture|pathway)\b",
    }.items()
}
# The log-odds that each cue is expected to add, before any labels are seen.
EXPECTED = {
    "lettered panels": 4.0,
    "placed panels": 2.5,
    "left and right": 1.0,
    "top and bottom": 0.5,
    "a lone marker": 1.0,
    "the word panel": 1.5,
    "several plots": 0.5,
    "one diagram": -0.5,
}


def caption_cues(caption: str) -> np.ndarray:
    """1 or 0 for each cue in EXPECTED. Where panels are named, weaker cues are left out."""
    cues = np.zeros(len(EXPECTED))
    if names := panel_names(caption):
        cues[0 if len(names[0]) == 1 else 1] = 1
        return cues
    has = {name: bool(pattern.search(caption)) for name, pattern in _WORDS.items()}
    cues[2:4] = has["left"] and has["right"], has["top"] and has["bottom"]
    cues[4:] = has["marker"], has["panels"], has["plural"], has["diagram"]
    return cues
