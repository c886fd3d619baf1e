"""Features by image content and settings, computed once per project."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from core.errors import GlintError, Problem
from core.method import Extractor
from core.samples import Samples
from glint.extraction import extract
from webapp.batches import batches
from webapp.datasets.models import CachedFeatures, Dataset, Item


class Source(NamedTuple):
    """What an analysis needs to know of an item."""

    id: int
    name: str
    file: str
    caption: str


def sources(ids: Sequence[int]) -> list[Source]:
    """In the order of `ids`."""
    found = {
        row[0]: Source._make(row)
        for batch in batches(ids)
        for row in Item.objects.filter(pk__in=batch).values_list(*Source._fields)
    }
    if len(found) < len(set(ids)):
        raise GlintError("Some of these items have been purged since.")
    return [found[pk] for pk in ids]


def uncached(dataset: Dataset, extractors: Sequence[Extractor], ids: Sequence[int]) -> list[int]:
    """The items that lack the features of any of the extractors."""
    items = sources(ids)
    lacking: set[str] = set()
    for extractor in extractors:
        for batch in batches([item.file for item in items]):
            present = _rows(dataset, extractor, batch).values_list("image", flat=True)
            lacking |= set(batch) - set(present)
    return [item.id for item in items if item.file in lacking]


def fill(
    dataset: Dataset, extractors: Sequence[Extractor], items: Sequence[Source]
) -> list[Problem]:
    """Compute and cache these items' features. Returns the items that have none, and why."""
    outcomes = extract(extractors, [partial(dataset.read_image, item.file) for item in items])
    keys = [_key(dataset, extractor) for extractor in extractors]
    rows, problems = [], []
    for item, outcome in zip(items, outcomes, strict=True):
        if isinstance(outcome, GlintError):
            problems.append(Problem(item.name, str(outcome)))
            continue
        rows += [
            CachedFeatures(
                project_id=dataset.project_id,
                extractor=key,
                image=item.file,
                dtype=array.dtype.str,
                shape=" ".join(map(str, array.shape)),
                data=array.tobytes(),
            )
            for key, array in zip(keys, outcome, strict=True)
        ]
    # In one order everywhere, so that two jobs on the same images can't deadlock.
    rows.sort(key=lambda row: (row.extractor, row.image))
    CachedFeatures.objects.bulk_create(rows, ignore_conflicts=True)
    return problems


def cached(dataset: Dataset, extractor: Extractor, files: Sequence[str]) -> dict[str, np.ndarray]:
    """The arrays that the cache holds, by file."""
    return {
        file: np.frombuffer(data, dtype).reshape([int(side) for side in shape.split()])
        for batch in batches(files)
        for file, dtype, shape, data in _rows(dataset, extractor, batch).values_list(
            "image", "dtype", "shape", "data"
        )
    }


def usable_samples(
    dataset: Dataset, extractor: Extractor, items: Sequence[Source]
) -> tuple[list[Source], Samples, list[Problem]]:
    """The items that have features, their samples, and why the others have none."""
    arrays = cached(dataset, extractor, [item.file for item in items])
    problems = []
    for batch in batches([item for item in items if item.file not in arrays], 500):
        problems += fill(dataset, [extractor], batch)
        arrays |= cached(dataset, extractor, [item.file for item in batch])
    usable = [item for item in items if item.file in arrays]
    samples = Samples(
        [arrays[item.file] for item in usable],
        [item.caption for item in usable],
        [partial(dataset.read_image, item.file) for item in usable],
    )
    return usable, samples, problems


def _key(dataset: Dataset, extractor: Extractor) -> str:
    return hashlib.sha256(f"{extractor.key} {dataset.bit_depth}".encode()).hexdigest()[:16]


def _rows(dataset: Dataset, extractor: Extractor, files: Sequence[str]) -> QuerySet:
    return CachedFeatures.objects.filter(
        project_id=dataset.project_id, extractor=_key(dataset, extractor), image__in=files
    )
