"""Files that the database points to. They never change, and are named by their SHA-256.

Each project has its own folder, so that nothing is shared with, or revealed to, another.
"""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import numpy as np
import safetensors.numpy
from django.conf import settings
from django.db import models


class StoredFileField(models.CharField):
    """The hash of a file in the store of the row's project, or an empty string."""

    def __init__(self, **options: Any) -> None:
        options.update(max_length=64, blank=True, editable=False)
        super().__init__(**options)


def project_folder(project_id: int) -> Path:
    return settings.DATA_DIR / f"files/{project_id}"


def path(project_id: int, sha: str) -> Path:
    return project_folder(project_id).joinpath(sha[:2], sha)


def scratch(name: str) -> Path:
    """A folder for work in progress. Backups leave it out."""
    folder = settings.DATA_DIR / "scratch" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def remove_scratch(name: str) -> None:
    shutil.rmtree(scratch(name), ignore_errors=True)


@contextmanager
def writing(target: Path) -> Iterator[IO[bytes]]:
    """Open a file that appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def put(project_id: int, data: bytes) -> str:
    sha = hashlib.sha256(data).hexdigest()
    # Always written, so that importing a file again mends a damaged copy.
    with writing(path(project_id, sha)) as file:
        file.write(data)
    return sha


def put_file(project_id: int, source: Path) -> str:
    """The same as `put`, for a file too large to hold in memory."""
    with source.open("rb") as original:
        sha = hashlib.file_digest(original, "sha256").hexdigest()
        original.seek(0)
        with writing(path(project_id, sha)) as file:
            shutil.copyfileobj(original, file)
    return sha


def encode_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})


def read_arrays(file: Path) -> dict[str, np.ndarray]:
    return safetensors.numpy.load_file(file)


def read_rows(file: Path, index: int) -> dict[str, np.ndarray]:
    """One row of each array, without reading the others."""
    with safetensors.safe_open(file, "numpy") as arrays:
        return {name: arrays.get_slice(name)[index] for name in arrays.offset_keys()}
