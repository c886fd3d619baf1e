"""What every method is: an extractor, a classifier and typed settings."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from pydantic import Field

from core.images import Image
from core.samples import Samples
from core.settings import Settings

State = dict[str, np.ndarray]
Changes = dict[str, Any]
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Extractor(ABC):
    """Pixels to one array. Its fields are exactly the settings that change that array."""

    # Raise when the output changes: cached features and saved models then no longer match.
    version: ClassVar[int] = 1

    @abstractmethod
    def __call__(self, image: Image) -> np.ndarray:
        """Raises GlintError for an image that it can't use; the caller adds the file's name."""

    def many(self, images: Sequence[Image]) -> list[np.ndarray]:
        """The same as one call per image. Override where a batch is faster."""
        return [self(image) for image in images]

    @property
    def key(self) -> str:
        """Methods with equal keys share their features."""
        return f"{self!r} v{self.version}"


class Method(ABC, Generic[S]):
    """A classifier. All that `fit` learns lives in `state`, as plain numeric arrays.

    An item is called positive when `decision_function(samples) >= threshold`.
    """

    settings_type: ClassVar[type[Settings]]
    # Defaults for `glint features`, in place of settings that training would choose.
    table_changes: ClassVar[Changes] = {}

    def __init__(self, settings: S, state: State | None = None) -> None:
        self.settings = settings
        self.state: State = state or {}

    @property
    @abstractmethod
    def extractor(self) -> Extractor: ...

    @abstractmethod
    def fit(self, train: Samples, seed: int) -> None:
        """Fill `state`. Raises GlintError when the items can't train this method."""

    @abstractmethod
    def decision_function(self, samples: Samples) -> np.ndarray:
        """A finite score per item; higher is more likely positive."""

    @property
    @abstractmethod
    def threshold(self) -> float:
        """Follows from `state` and `settings`."""

    @abstractmethod
    def operating_points(self) -> dict[str, list[Changes]]:
        """The ROC curves to draw, by title: for each point, the settings that select it.

        These settings never change what `fit` learns, and the points of one curve differ in
        `threshold` alone. The method's own settings are among the points. Needs no `state`.
        """

    @abstractmethod
    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        """Column names and one row per item, for `glint features`. Needs no `state`."""

    @property
    def boundary(self) -> float:
        """The score at which the classes are hardest to tell apart, for the uncertain queue."""
        return self.threshold

    def at(self, changes: Changes) -> Self:
        """The same fitted method at another operating point."""
        return type(self)(self.settings.changed(changes), dict(self.state))

    def flags(self, samples: Samples) -> list[str]:
        """Per item, why its verdict deserves doubt ("over-exposed"), or an empty string."""
        return [""] * len(samples)

    def details(self, samples: Samples) -> dict[str, Sequence[Any]]:
        """Further columns for `glint predict`."""
        return {}

    def summary(self) -> dict[str, str]:
        """What training chose, in words, for a model's card."""
        return {}


class ThresholdSettings(Settings):
    threshold: float = Field(
        0.5, ge=0, le=1, title="Score threshold", description="Positive from this score up."
    )


T = TypeVar("T", bound=ThresholdSettings)


class ThresholdMethod(Method[T]):
    """A method whose scores lie in [0, 1] and whose operating point is a cut on them."""

    @property
    def threshold(self) -> float:
        return self.settings.threshold

    def operating_points(self) -> dict[str, list[Changes]]:
        cuts = {step / 100 for step in range(1, 100)} | {self.settings.threshold}
        return {"": [{"threshold": cut} for cut in sorted(cuts, reverse=True)]}
