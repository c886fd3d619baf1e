"""Spread independent tasks over processes."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
_function: Callable[[Any], Any]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_threads() -> None:
    """Call before NumPy loads: a process that has run OpenMP threads hangs its forked children."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))


def chunks(items: Sequence[T], most: int, processes: int) -> list[Sequence[T]]:
    """Runs of at most `most` items, and enough of them to keep every process busy."""
    size = max(1, min(most, -(-len(items) // (4 * processes))))
    return [items[start : start + size] for start in range(0, len(items), size)]


def spread(function: Callable[[T], R], tasks: Sequence[T], processes: int) -> Iterator[R]:
    """Results in order. What `function` holds is handed over once per process, not per task."""
    if processes == 1 or len(tasks) < 2:
        yield from map(function, tasks)
        return
    from concurrent.futures import ProcessPoolExecutor

    count = min(processes, len(tasks))
    with ProcessPoolExecutor(count, initializer=_remember, initargs=(function,)) as pool:
        yield from pool.map(_call, tasks)


def _remember(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function


def _call(task: Any) -> Any:
    return _function(task)
