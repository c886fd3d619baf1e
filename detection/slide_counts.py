"""What was counted on a slide, and the settings that turn counts into a result."""

import math
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from core.errors import GlintError
from core.settings import Settings

# What a count can be divided by, best first.
Basis = Literal["microlitres", "fields", "objects"]
BASES: tuple[Basis, ...] = ("microlitres", "fields", "objects")


class SlideSettings(Settings):
    basic = ("specificity",)

    specificity: float = Field(
        0.95,
        ge=0.5,
        le=0.9999,
        title="Slide-level specificity",
        description="The share of negative slides that should not be called positive.",
    )
    red_cells_per_ul: float = Field(
        5e6,
        ge=1e5,
        le=2e7,
        title="Red cells per microlitre",
        description="Turns red cells into a volume, for slides whose volume is not given.",
    )
    min_red_cells: int = Field(
        10_000,
        ge=0,
        title="Fewest red cells for “not detected”",
        description="A slide with fewer, or with less than their volume, is inconclusive.",
    )
    min_fields: int = Field(
        10,
        ge=0,
        title="Fewest fields for “not detected”",
        description="Applies to slides with neither red cells nor volume given.",
    )
    max_over_exposed: float = Field(
        0.25,
        ge=0,
        le=1,
        title="Largest share of over-exposed objects",
        description="A slide with more is flagged, and can't be called “not detected”.",
    )


@dataclass(frozen=True)
class SlideCount:
    """One slide under one model. An amount that is None or zero is unknown.

    `detections` are the objects that the model called positive, and `over_exposed` those that it
    flagged, among all `objects`. `unlike_training` is the answer of `imaging.unlike_training`.
    """

    name: str
    detections: int
    objects: int
    fields: int = 0
    red_cells: float | None = None
    volume_ul: float | None = None
    over_exposed: int = 0
    unlike_training: str = ""

    def __post_init__(self) -> None:
        amounts = (self.objects, self.fields, self.red_cells or 0, self.volume_ul or 0)
        if not all(0 <= amount < math.inf for amount in amounts):
            raise GlintError(f"Slide {self.name}: an amount examined is negative or not a number.")
        if not all(0 <= part <= self.objects for part in (self.detections, self.over_exposed)):
            raise GlintError(
                f"Slide {self.name}: counts must lie between 0 and its {self.objects} objects."
            )

    def amount(self, basis: Basis, settings: SlideSettings) -> float:
        """How much was examined, or 0 where that is unknown."""
        if basis == "microlitres":
            return self.volume_ul or (self.red_cells or 0) / settings.red_cells_per_ul
        return self.fields if basis == "fields" else self.objects

    def is_over_exposed(self, settings: SlideSettings) -> bool:
        return self.over_exposed > settings.max_over_exposed * self.objects
