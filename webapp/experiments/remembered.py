"""What takes every verdict of a result to work out is kept, since a result never changes."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np
from django.core.cache import cache

from webapp.experiments.models import Result

T = TypeVar("T")
PAGES_AT_ONCE = 50


def remembered(results: Sequence[Result], question: object, work_out: Callable[[], T]) -> T:
    """Kept in this process's memory, under the hashes of the files that the answer comes from."""
    snapshots = [result.experiment.snapshot for result in results]
    sources = [(r.file, r.own_point) for r in results], [s and s.file for s in snapshots]
    key = hashlib.sha256(repr((sources, question)).encode()).hexdigest()
    return cast(T, cache.get_or_set(key, work_out, timeout=None))


def remembered_page(
    results: Sequence[Result],
    question: object,
    start: int,
    size: int,
    rows_between: Callable[[int, int], np.ndarray],
) -> np.ndarray:
    """A page of cases. Its neighbours are kept with it, as they cost no more to find."""
    block = size * PAGES_AT_ONCE
    first = start - start % block
    span = first, first + block
    rows = remembered(results, (question, span), lambda: rows_between(*span))
    return rows[start - first :][:size]
