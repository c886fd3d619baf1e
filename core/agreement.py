"""How far two labellers agree."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple


class Agreement(NamedTuple):
    items: int
    same: float
    # None when both gave one and the same label throughout: chance alone would explain that.
    kappa: float | None


def agreement(pairs: Mapping[tuple[str, str], int]) -> Agreement:
    """From counts of (the first's label, the second's), of one item or more.

    Cohen's kappa is (observed - chance) / (1 - chance), where chance is how often two people who
    used each label as often as these two did would agree by guessing.
    """
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    items = firsts.total()
    same = sum(count for (first, second), count in pairs.items() if first == second)
    chance = sum(count * seconds[label] for label, count in firsts.items())
    kappa = (items * same - chance) / (items**2 - chance) if chance < items**2 else None
    return Agreement(items, same / items, kappa)
