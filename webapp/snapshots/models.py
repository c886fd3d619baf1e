from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.contrib.auth.models import User
from django.db import models

from core.labels import POSITIVE_LABELS
from webapp import store
from webapp.datasets.models import Dataset
from webapp.projects.access import Guarded

# Snapshot files hold places in these lists, so only ever append to them.
LABEL_CODES = ("hemozoin", "gametocyte", "distractor", "compound", "single")
SOURCE_CODES = ("person", "queue", "settled", "import", "model")


@dataclass(frozen=True)
class Frozen:
    """Parallel arrays, one entry per labelled item, in the order of the items' names."""

    ids: np.ndarray
    label_codes: np.ndarray
    source_codes: np.ndarray
    # Numbers that a split never divides: slide or article, patient and near-duplicates.
    groups: np.ndarray
    # The id of each item's slide or article, or 0.
    owners: np.ndarray

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array(LABEL_CODES)[self.label_codes]

    @cached_property
    def positive(self) -> np.ndarray:
        return np.array([label in POSITIVE_LABELS for label in LABEL_CODES])[self.label_codes]

    @cached_property
    def distinct_owners(self) -> tuple[np.ndarray, np.ndarray]:
        """The ids of the slides or articles, and each item's place among them."""
        return np.unique(self.owners, return_inverse=True)

    def came_from(self, source: str) -> np.ndarray:
        return self.source_codes == SOURCE_CODES.index(source)


class Snapshot(Guarded):
    """A frozen list of (item, label, group). Unsure and disputed items are not in it."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=100, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    file = store.StoredFileField()
    counts = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name or f"Snapshot {self.pk}"

    @cached_property
    def frozen(self) -> Frozen:
        return Frozen(**store.read_arrays(self.dataset.file_path(self.file)))


class DuplicateSearch(Guarded):
    """The sets of near-identical items that a dataset had when it was last searched."""

    project_path = "dataset__project"

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="duplicate_search")
    # "ids", set after set, and the "bounds" between the sets.
    file = store.StoredFileField()
    searched = models.PositiveIntegerField()
    sets = models.PositiveIntegerField()
    members = models.PositiveIntegerField()
    # Sets with more than one label. They come first.
    conflicts = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Duplicates in {self.dataset}"
