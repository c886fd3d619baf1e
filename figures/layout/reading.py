"""One figure, read: its sheet, its letters, and the cuts that divide it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.images import Image
from core.trees import trees_decision
from figures.layout.cuts import Cuts, find_cuts
from figures.layout.letters import find_letters
from figures.layout.sheet import Box, Sheet
from figures.layout.weights import weights

MOST_PANELS = 100


class Judged(NamedTuple):
    """A box's candidate cuts, and the log-odds that each runs between panels."""

    cuts: Cuts
    odds: np.ndarray

    @property
    def best_odds(self) -> float:
        return self.odds.max(initial=-np.inf)


class Reading:
    def __init__(self, image: Image) -> None:
        self.sheet = Sheet(image)
        self.letters = find_letters(self.sheet)

    def judge(self, box: Box) -> Judged:
        cuts = find_cuts(self.sheet, box, self.letters)
        return Judged(cuts, trees_decision(weights("cuts"), cuts.table))

    def divide(self, bar: Callable[[int], float]) -> tuple[list[Judged], list[Box]]:
        """Make the likeliest cut that is left, while its odds pass `bar(boxes so far)`.

        Returns the boxes that were cut, and those that remain.
        """
        divided, remaining = [], [self.judge(self.sheet.content)]
        while len(remaining) < MOST_PANELS:
            remaining.sort(key=lambda judged: judged.best_odds)
            if remaining[-1].best_odds <= bar(len(remaining)):
                break
            divided.append(best := remaining.pop())
            sides = best.cuts.sides(int(best.odds.argmax()))
            remaining += [self.judge(self.sheet.peeled(side)) for side in sides]
        return divided, [judged.cuts.box for judged in remaining]
