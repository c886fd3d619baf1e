"""Which items look like a given one. It needs neither labels nor a model."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from django.contrib.auth.models import User

from webapp import store
from webapp.datasets.models import Dataset
from webapp.jobs import services as jobs
from webapp.jobs.models import Job
from webapp.labels.models import Likeness

JOB_KIND = "likeness"
DIMENSIONS = 24
NEAREST = 2000
# In standard deviations: one wild feature must not outweigh all the others.
CLIP = 4


def start_measuring(dataset: Dataset, author: User | None) -> Job:
    return jobs.submit(JOB_KIND, f"Measure what looks alike in {dataset}", dataset, author, {})[0]


class Projection:
    """Features, standardised, to their main directions of variation in `sample` (n, features)."""

    def __init__(self, sample: np.ndarray) -> None:
        self.mean, self.scale = sample.mean(0), np.maximum(sample.std(0), 1e-3)
        self.axes = np.linalg.svd(self._standard(sample), full_matrices=False)[2][:DIMENSIONS]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (self._standard(rows) @ self.axes.T).astype(np.float16)

    def _standard(self, rows: np.ndarray) -> np.ndarray:
        return np.clip((rows - self.mean) / self.scale, -CLIP, CLIP)


def nearest(likeness: Likeness, item_id: int) -> np.ndarray | None:
    """Ids of the closest other items, closest first; None for an item that was not measured."""
    ids, points, lengths = _load(store.path(likeness.dataset.project_id, likeness.file))
    place = int(np.searchsorted(ids, item_id))
    if place == len(ids) or ids[place] != item_id:
        return None
    distances = lengths - (2 * points[:, place]) @ points
    close = np.argpartition(distances, min(NEAREST, len(ids) - 1))[: NEAREST + 1]
    close = close[np.argsort(distances[close], kind="stable")]
    return ids[close[close != place][:NEAREST]]


@lru_cache(maxsize=2)
def _load(file: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    arrays = store.read_arrays(file)
    points = np.ascontiguousarray(arrays["points"].T, np.float32)
    return arrays["ids"], points, np.einsum("ij,ij->j", points, points)
