"""An import's files wait in its scratch folder under made-up names; manifests hold the real."""

import filecmp
import json
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import GlintError, Problem
from core.images import BIT_DEPTH_QUESTION
from webapp import store
from webapp.datasets.models import Dataset
from webapp.imports.models import Import, ImportProblem
from webapp.jobs import services as jobs
from webapp.jobs.models import Job

BIT_DEPTHS = (10, 12, 14, 16)
MAX_NAME_LENGTH = 1000


def begin(dataset: Dataset, author: User | None, as_fields: bool = False) -> Import:
    if dataset.archived:
        raise GlintError("This dataset is archived. Restore it before adding to it.")
    if as_fields and dataset.kind != Dataset.Kind.OBJECTS:
        raise GlintError("Only a dark-field dataset takes whole fields.")
    return dataset.imports.create(author=author, as_fields=as_fields)


def add_files(upload: Import, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    """Stage (name with its folders, open file) pairs. Sending a batch again does no harm."""
    if upload.job_id:
        raise GlintError("This import has started. Begin a new one for more files.")
    folder, batch = store.scratch(upload.scratch_name), uuid4().hex
    manifest = {}
    for number, (name, source) in enumerate(files):
        manifest[_clean_name(name)] = staged = f"{batch}-{number}"
        with (folder / staged).open("wb") as target:
            shutil.copyfileobj(source, target)
    with store.writing(folder / f"{batch}.manifest") as file:
        file.write(json.dumps(manifest).encode())


def staged_files(upload: Import) -> dict[str, Path]:
    folder = store.scratch(upload.scratch_name)
    manifests = (json.loads(file.read_bytes()) for file in sorted(folder.glob("*.manifest")))
    files: dict[str, Path] = {}
    for name, staged in chain.from_iterable(map(dict.items, manifests)):
        if name in files and not filecmp.cmp(files[name], folder / staged, shallow=False):
            raise GlintError(f"Two different files were sent as {name}. Send them with folders.")
        files[name] = folder / staged
    return files


@transaction.atomic
def start(upload: Import, then_compare: Sequence[str] = (), folder: str = "") -> Job:
    """`then_compare` names methods for an experiment that starts when the import is done.

    `folder` is where the files lay, if their names leave that out. Fields in it take its name.
    """
    upload.dataset.lock()
    upload.refresh_from_db(fields=["job"])
    if upload.job is None:
        title = f"Import into {upload.dataset}"
        params = {"import": upload.pk, "then_compare": list(then_compare), "folder": folder}
        upload.job, _ = jobs.submit("importing", title, upload.dataset, upload.author, params)
        upload.save(update_fields=["job"])
        jobs.show_result_at(upload.job, upload.get_absolute_url())
    return upload.job


def add_paths(upload: Import, files: Mapping[str, Path]) -> None:
    """Stage files that lie on this machine. One that can't be opened goes in the report."""
    problems = []

    def opened() -> Iterable[tuple[str, IO[bytes]]]:
        for name, path in files.items():
            try:
                file = path.open("rb")
            except OSError as error:
                problems.append(Problem(name, f"The file can't be opened: {error.strerror}."))
                continue
            with file:
                yield name, file

    add_files(upload, opened())
    report(upload, problems)


def report(upload: Import, problems: Iterable[Problem], tally: Mapping[str, int] = {}) -> None:
    """Add to the import's report. Workers call it while they hold the job's lock."""
    ImportProblem.objects.bulk_create(
        ImportProblem(upload=upload, file=file, message=message) for file, message in problems
    )
    if tally:
        upload.refresh_from_db(fields=["tally"])
        upload.tally = Counter(upload.tally) + Counter(tally)
        upload.save(update_fields=["tally"])


def asks_bit_depth(upload: Import) -> bool:
    return upload.job is not None and upload.job.error == BIT_DEPTH_QUESTION


@transaction.atomic
def answer_bit_depth(upload: Import, bit_depth: int) -> None:
    if not asks_bit_depth(upload) or upload.job is None:
        raise GlintError("This import isn't waiting for a bit depth.")
    if bit_depth not in BIT_DEPTHS:
        raise GlintError(f"The bit depth must be one of {', '.join(map(str, BIT_DEPTHS))}.")
    jobs.retry(upload.job)
    Dataset.objects.filter(pk=upload.dataset_id, bit_depth=None).update(bit_depth=bit_depth)


def _clean_name(name: str) -> str:
    """A relative POSIX path. It is only ever shown and matched, never opened."""
    printable = (c if c.isprintable() or c == "\xa0" else "_" for c in name.replace("\\", "/"))
    parts = unicodedata.normalize("NFC", "".join(printable)).split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))[-MAX_NAME_LENGTH:]
