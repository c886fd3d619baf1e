"""What known slides say about a model: its false positives and its sensitivity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import GlintError
from detection.slide_counts import BASES, Basis, SlideCount, SlideSettings
from detection.slide_spread import Spread

# A slide marked negative is suspect when the others make its count this unlikely, and its rate is
# this many times their highest. The second test spares a slide that is merely dirty.
SUSPECT_CHANCE = 0.001
SUSPECT_RATIO = 8
MOST_SUSPECTS = 10


@dataclass(frozen=True)
class Calibration:
    """`negatives` are the slides used, by name. `set_aside` says why others were not."""

    settings: SlideSettings
    sensitivity: float
    positives: int
    negatives: Mapping[str, SlideCount]
    set_aside: Mapping[str, str]
    spreads: Mapping[Basis, Spread]
    slides_with: Mapping[Basis, int]

    def for_slide(self, slide: SlideCount) -> tuple[Basis, Spread, int] | None:
        """The basis to judge this slide on, its spread, and the number of slides behind that.

        A known negative slide never calibrates its own result.
        """
        own = self.negatives.get(slide.name)
        others = {
            basis: count - bool(own and own.amount(basis, self.settings))
            for basis, count in self.slides_with.items()
            if slide.amount(basis, self.settings)
        }
        if not any(others.values()):
            return None
        basis = _best_basis(others)
        spread = self.spreads[basis]
        if own and own.amount(basis, self.settings):
            spread = spread.without(own.detections, own.amount(basis, self.settings))
        return basis, spread, others[basis]


def calibrate(
    negatives: Sequence[SlideCount],
    sensitivity: float,
    positives: int,
    settings: SlideSettings | None = None,
) -> Calibration:
    """Learn from known negative slides, of which there may be none.

    Their detections must come from a model that was not trained on them. So must `sensitivity`,
    the share called positive among `positives` labelled hemozoin objects.
    """
    settings = settings or SlideSettings.parse({})
    if not (0 < sensitivity <= 1 and positives >= 1):
        raise GlintError("A slide result needs a model that finds some of the labelled hemozoin.")
    if len({slide.name for slide in negatives}) < len(negatives):
        raise GlintError("Two negative slides have the same name.")
    set_aside = {slide.name: why for slide in negatives if (why := _unfit(slide, settings))}
    usable = [slide for slide in negatives if slide.name not in set_aside]
    for slide in _suspects(usable, settings):
        set_aside[slide.name] = "far more detections than other negative slides: check its status"
    used = {slide.name: slide for slide in usable if slide.name not in set_aside}
    holders = _holders(list(used.values()), settings)
    spreads = {basis: _fit(slides, basis, settings) for basis, slides in holders.items()}
    sizes = {basis: len(slides) for basis, slides in holders.items()}
    return Calibration(settings, sensitivity, positives, used, set_aside, spreads, sizes)


def _unfit(slide: SlideCount, settings: SlideSettings) -> str:
    if not slide.objects:
        return "no objects"
    if slide.unlike_training:
        return "imaged unlike the training data"
    return "over-exposed" if slide.is_over_exposed(settings) else ""


def _suspects(slides: list[SlideCount], settings: SlideSettings) -> list[SlideCount]:
    """One positive slide marked negative would lift the threshold over real infections."""
    if not slides:
        return []
    holders = _holders(slides, settings)
    basis = _best_basis({basis: len(members) for basis, members in holders.items()})

    def rate(slide: SlideCount) -> float:
        return slide.detections / slide.amount(basis, settings)

    ranked = sorted(holders[basis], key=rate)
    # Most first, so that two such slides can't hide each other.
    for suspects in range(min(MOST_SUSPECTS, len(ranked) // 4), 0, -1):
        lowest, rest = ranked[-suspects], ranked[:-suspects]
        if rate(lowest) > SUSPECT_RATIO * rate(rest[-1]):
            spread = _fit(rest, basis, settings)
            chance = spread.chance_of(lowest.detections, lowest.amount(basis, settings))
            if chance < SUSPECT_CHANCE / len(ranked):
                return ranked[-suspects:]
    return []


def _holders(slides: list[SlideCount], settings: SlideSettings) -> dict[Basis, list[SlideCount]]:
    known = {basis: [s for s in slides if s.amount(basis, settings)] for basis in BASES}
    return {basis: members for basis, members in known.items() if members}


def _best_basis(slides_with: Mapping[Basis, int]) -> Basis:
    """The first basis that keeps at least half of the slides."""
    return next(b for b in BASES if 2 * slides_with.get(b, 0) >= max(slides_with.values()))


def _fit(slides: list[SlideCount], basis: Basis, settings: SlideSettings) -> Spread:
    counts = np.array([slide.detections for slide in slides], float)
    return Spread.fit(counts, np.array([slide.amount(basis, settings) for slide in slides], float))
