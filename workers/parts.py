"""The splits and held-out scores that the stages of an experiment hand to each other."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.held_out import HeldOut
from core.splits import Split
from webapp import store
from webapp.jobs.models import Job
from workers.stage import Payload


def write_splits(job: Job, splits: Sequence[Split]) -> None:
    # An interrupted attempt may have written more.
    store.remove_scratch(job.scratch_name)
    for number, split in enumerate(splits):
        _write(_path(job, f"split-{number}"), split._asdict())


def read_split(job: Job, number: int) -> Split:
    return Split(**store.read_arrays(_path(job, f"split-{number}")))


def split_count(job: Job) -> int:
    return len(list(store.scratch(job.scratch_name).glob("split-*")))


def plan_per_split(job: Job) -> list[Payload]:
    return [{"split": number} for number in range(split_count(job))]


def write_scores(job: Job, row: int, split: int, held_out: HeldOut) -> None:
    _write(_path(job, f"scores-{row}-{split}"), vars(held_out))


def read_scores(job: Job, row: int) -> HeldOut | None:
    """A row's scores on all the splits, or None unless each split has them."""
    files = [_path(job, f"scores-{row}-{split}") for split in range(split_count(job))]
    if not all(file.exists() for file in files):
        return None
    return HeldOut.join([HeldOut(**store.read_arrays(file)) for file in files])


def _path(job: Job, name: str) -> Path:
    return store.scratch(job.scratch_name) / name


def _write(target: Path, arrays: dict[str, np.ndarray]) -> None:
    with store.writing(target) as file:
        file.write(store.encode_arrays(arrays))
