"""Long lists, in pieces that fit one query."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches(values: Sequence[T], size: int = 5000) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))
