"""From a slide's counts to its result.

calibration = calibrate(known_negatives, sensitivity, positives)
result = judge_slide(slide, calibration)
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from detection.exposure import OVER_EXPOSED
from detection.slide_calibration import Calibration, calibrate
from detection.slide_counts import Basis, SlideCount, SlideSettings

__all__ = [
    "DETECTED",
    "INCONCLUSIVE",
    "NOT_DETECTED",
    "STATEMENTS",
    "SYNTHETIC_STATEMENT",
    "Calibration",
    "Load",
    "SlideCount",
    "SlideResult",
    "SlideSettings",
    "calibrate",
    "judge_slide",
]

DETECTED = "hemozoin detected"
NOT_DETECTED = "not detected"
INCONCLUSIVE = "inconclusive"

STATEMENTS = (
    "Glint is for research use only. It is not a diagnostic test.",
    "Young ring-stage parasites carry no hemozoin, so “not detected” does not rule out malaria.",
    "The load counts hemozoin objects, not parasites.",
)
SYNTHETIC_STATEMENT = (
    "The model was trained on synthetic data: this result says nothing of real blood."
)

CONFIDENCE = 0.95
# The limit of detection is the load that is detected this often.
POWER = 0.95
DRAWS = 20_000


class Load(NamedTuple):
    """Hemozoin objects, corrected for false positives and sensitivity, with a 95% interval."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class SlideResult:
    """A figure is None where the amount examined, or a calibration, is missing.

    `reasons` say why the result is inconclusive. `notes` are cautions that leave it standing.
    The slide is positive from `threshold` detections up, and `p_value` is the chance that a
    negative slide shows as many as this one.
    """

    slide: SlideCount
    result: str
    reasons: tuple[str, ...]
    notes: tuple[str, ...]
    over_exposed: bool
    microlitres: float | None
    detections_per_field: float | None
    detections_per_ul: float | None
    basis: Basis | None = None
    negative_slides: int = 0
    threshold: int | None = None
    p_value: float | None = None
    expected_false_positives: float | None = None
    load_per_ul: Load | None = None
    load_per_field: Load | None = None
    limit_per_ul: float | None = None
    limit_per_field: float | None = None

    def row(self) -> dict[str, str | float | None]:
        """One line of a slide table or CSV. Every result has the same columns."""
        loads = {
            f"load_per_{unit}{suffix}": load and load[i]
            for unit, load in (("ul", self.load_per_ul), ("field", self.load_per_field))
            for i, suffix in enumerate(("", "_low", "_high"))
        }
        counts = ("detections", "objects", "fields", "red_cells")
        figures = (
            *("microlitres", "detections_per_field", "detections_per_ul", "limit_per_ul"),
            *("limit_per_field", "threshold", "expected_false_positives", "p_value"),
            *("negative_slides", "basis"),
        )
        return {
            "slide": self.slide.name,
            "result": self.result,
            "reasons": " ".join(self.reasons),
            "flags": OVER_EXPOSED if self.over_exposed else "",
            **{name: getattr(self.slide, name) for name in counts},
            **loads,
            **{name: getattr(self, name) for name in figures},
            "notes": " ".join(self.notes),
        }


def judge_slide(
    slide: SlideCount, calibration: Calibration, synthetic: bool = False
) -> SlideResult:
    """The same input always gives the same result. `synthetic` is about the model's training."""
    settings = calibration.settings
    volume, fields = slide.amount("microlitres", settings), slide.fields
    basis, spread, negatives = calibration.for_slide(slide) or (None, None, 0)
    amount = slide.amount(basis, settings) if basis else 0
    threshold = spread.threshold(amount, settings.specificity) if spread else None

    # Clipping and a small sample can hide hemozoin, but they don't make any.
    hiding = _what_could_hide(slide, settings)
    reasons: list[str] = []
    notes = [SYNTHETIC_STATEMENT] if synthetic else []
    detected = threshold is not None and slide.detections >= threshold
    (notes if detected else reasons).extend(hiding)
    if slide.unlike_training:
        reasons.append(f"Imaged unlike the model's training data: {slide.unlike_training}.")
    if not spread and (slide.objects or not calibration.negatives):
        reasons.append(_no_negatives(slide, calibration))
    if why := calibration.set_aside.get(slide.name):
        notes.append(f"This known negative slide was not used to calibrate ({why}).")

    result = SlideResult(
        slide,
        INCONCLUSIVE if reasons else DETECTED if detected else NOT_DETECTED,
        tuple(reasons),
        tuple(notes),
        over_exposed=slide.is_over_exposed(settings),
        microlitres=volume or None,
        detections_per_field=_per(slide.detections, fields),
        detections_per_ul=_per(slide.detections, volume),
    )
    if spread is None or threshold is None:
        return result
    rng = np.random.default_rng(0)
    expected, false = spread.rate * amount, spread.draw_rates(rng, DRAWS) * amount
    load, limit = _load_and_limit(slide.detections, threshold, expected, false, calibration, rng)
    return replace(
        result,
        basis=basis,
        negative_slides=negatives,
        threshold=threshold,
        p_value=spread.chance_of(slide.detections, amount),
        expected_false_positives=expected,
        load_per_ul=Load(*(value / volume for value in load)) if volume else None,
        load_per_field=Load(*(value / fields for value in load)) if fields else None,
        limit_per_ul=_per(limit, volume),
        limit_per_field=_per(limit, fields),
    )


def _load_and_limit(
    count: int,
    threshold: int,
    expected: float,
    false: np.ndarray,
    calibration: Calibration,
    rng: np.random.Generator,
) -> tuple[Load, float]:
    """Both in objects per slide. `false` holds draws of this slide's mean false positives.

    A Poisson count with mean m reaches c exactly when a Gamma(c) variable stays under m, which
    turns each bound into a quantile of (Gamma - false positives) / sensitivity.
    """
    hits = calibration.sensitivity * calibration.positives
    sensitivity = rng.beta(hits + 0.5, calibration.positives - hits + 0.5, DRAWS)

    def objects_behind(detections: int) -> np.ndarray:
        return (rng.gamma(detections, size=DRAWS) - false) / sensitivity

    tail = (1 - CONFIDENCE) / 2
    low = max(0.0, float(np.quantile(objects_behind(count), tail)))
    # Fewer detections than expected by chance don't prove a load of zero: negative draws are
    # left out, and the bound never falls under that of a clean slide with no detection.
    above = objects_behind(count + 1)
    high = -np.log(tail) / calibration.sensitivity
    if (above > 0).sum() >= 100:
        high = max(high, np.quantile(above[above > 0], 1 - tail))
    estimate = np.clip((count - expected) / calibration.sensitivity, low, high)
    # At least one hemozoin object must be seen, however often chance alone passes the threshold.
    limit = max(
        np.quantile(objects_behind(threshold), POWER), -np.log(1 - POWER) / calibration.sensitivity
    )
    return Load(float(estimate), low, float(high)), float(limit)


def _what_could_hide(slide: SlideCount, settings: SlideSettings) -> list[str]:
    doubts = []
    if slide.is_over_exposed(settings):
        doubts.append(
            f"Over-exposed: {slide.over_exposed:,} of {slide.objects:,} objects are clipped, "
            "which can hide hemozoin. Shorten the exposure."
        )
    if shortfall := _shortfall(slide, settings):
        doubts.append(f"Too little examined: {shortfall}.")
    return doubts


def _shortfall(slide: SlideCount, settings: SlideSettings) -> str:
    if not slide.objects:
        return "no object of any kind was found, so check the focus and the light"
    if volume := slide.amount("microlitres", settings):
        cells = round(volume * settings.red_cells_per_ul)
        if cells < settings.min_red_cells:
            return (
                f"{cells:,} red cells or their volume, where {settings.min_red_cells:,} are needed"
            )
    elif slide.fields < settings.min_fields:
        if not slide.fields:
            return "the amount is unknown, so give the red cells or volume examined"
        return f"{slide.fields} of the {settings.min_fields} fields needed"
    return ""


def _no_negatives(slide: SlideCount, calibration: Calibration) -> str:
    if calibration.set_aside.keys() - {slide.name}:
        advice = "the known ones are empty, over-exposed or imaged unlike the training data"
    elif slide.name in calibration.negatives:
        advice = "a slide can't calibrate its own result, so add another negative one"
    else:
        advice = "mark some slides as known negatives"
    return f"No negative slides to calibrate on: {advice}."


def _per(count: float, amount: float) -> float | None:
    return count / amount if amount else None
