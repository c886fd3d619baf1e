"""The items that a method is fitted on or asked about."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from core.images import Image

T = TypeVar("T")


@dataclass
class Samples:
    """Parallel sequences, one entry per item.

    `features` come from the method's extractor. `loaders` read an item's pixels again, for a
    method that makes more examples from its training items. `positive` (bool) and `groups`
    (integers; equal numbers stay on one side of any split) are empty when only predicting.
    """

    features: Sequence[np.ndarray]
    captions: Sequence[str]
    loaders: Sequence[Callable[[], Image]] = ()
    positive: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    groups: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    _shared: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.features)

    def take(self, indices: np.ndarray) -> "Samples":
        """The labelled items at `indices`. Nothing computed by `shared` carries over."""
        return Samples(
            [self.features[i] for i in indices],
            [self.captions[i] for i in indices],
            [self.loaders[i] for i in indices] if self.loaders else (),
            self.positive[indices],
            self.groups[indices],
        )

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for these very items, however many methods of an experiment ask."""
        if key not in self._shared:
            self._shared[key] = compute()
        return self._shared[key]

    @property
    def matrix(self) -> np.ndarray:
        """Features of equal shape, stacked along a first axis."""
        return self.shared("matrix", lambda: np.stack(self.features))
