"""The labels of each kind of item, and the ways that people spell them."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["objects", "figures"]

UNSURE = "unsure"
POSITIVE_LABEL = {"objects": "hemozoin", "figures": "compound"}
NEGATIVE_LABEL = {"objects": "distractor", "figures": "single"}
POSITIVE_LABELS = frozenset({"hemozoin", "gametocyte", "compound"})
LABELS = {
    "objects": ("hemozoin", "distractor", "gametocyte", UNSURE),
    "figures": ("compound", "single", UNSURE),
}

_YES = "1 positive pos true yes"
_NO = "0 negative neg false no"
_SPELLINGS = {
    "hemozoin": f"hemozoin haemozoin hz pigment parasite {_YES}",
    "gametocyte": "gametocyte",
    "distractor": f"distractor nonparasite notparasite nonhemozoin nonhaemozoin {_NO}",
    "compound": f"compound comp multipanel {_YES}",
    "single": f"single nocomp noncomp noncompound notcompound singlepanel {_NO}",
    UNSURE: "unsure uncertain",
}


@lru_cache(maxsize=1024)
def parse_label(text: str, kind: str) -> str | None:
    """The label that `text` spells for this kind of item, or None."""
    word = re.sub(r"[.,]0+$", "", text[:80].strip().casefold())
    # Only joints go: "-1" is not "1".
    word = re.sub(r"(?<=[a-z])[\s_-]+(?=[a-z])", "", word)
    for label in LABELS[kind]:
        if {word, word.removesuffix("s")} & set(_SPELLINGS[label].split()):
            return label
    return None


def verdict_label(positive: bool, kind: str) -> str:
    return POSITIVE_LABEL[kind] if positive else NEGATIVE_LABEL[kind]
