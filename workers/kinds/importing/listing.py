"""Unpack archives, and work out what each file of an import is."""

import json
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from core.archives import ARCHIVE_SUFFIX, is_archive, unpack
from core.errors import Problem
from core.file_names import is_image, is_junk
from core.folders import Entry, describe_images, list_files
from webapp import store
from webapp.datasets.items import Draft, save_drafts
from webapp.datasets.models import Dataset, Item, Thumbnail
from webapp.imports import services
from webapp.imports.models import Import
from webapp.jobs.models import Job
from workers.stage import Payload, Save

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


def make_listing(job: Job, payload: Payload) -> Save:
    upload, dataset = job.upload, job.dataset
    files, problems = _unpacked(upload)
    tables = [name for name in files if name.lower().endswith(TABLE_SUFFIXES)]
    # A table may also speak of items that an earlier import brought.
    earlier = dataset.items.values_list("name", flat=True) if tables else ()
    entries, table_problems = describe_images(files, dataset.kind, earlier)
    amendments, ambiguous = _amendments(dataset, [e for e in entries if e.name not in files])
    problems += table_problems + ambiguous
    problems += [
        Problem(name, "Glint doesn't read this kind of file.")
        for name in files.keys() - tables
        if not is_image(name)
    ]
    folder = store.scratch(upload.scratch_name)
    listing = {
        "files": {name: str(path.relative_to(folder)) for name, path in files.items()},
        "entries": [entry for entry in entries if entry.name in files],
    }
    with store.writing(folder / "listing") as file:
        file.write(json.dumps(listing).encode())

    def save() -> None:
        save_drafts(dataset, amendments, job.author)
        services.report(upload, problems, {"earlier items named in a table": len(amendments)})

    return save


def read_listing(job: Job) -> dict[str, Any]:
    return json.loads((store.scratch(job.upload.scratch_name) / "listing").read_bytes())


def staged(job: Job) -> Path:
    """The folder that the listing's paths start from."""
    return store.scratch(job.upload.scratch_name)


def _unpacked(upload: Import) -> tuple[dict[str, Path], list[Problem]]:
    """An archive counts as a folder of its own name."""
    files, problems = {}, []
    for name, path in sorted(services.staged_files(upload).items()):
        if is_junk(name):
            continue
        if not is_archive(name):
            files[name] = path
            continue
        folder = path.with_suffix(".unpacked")
        shutil.rmtree(folder, ignore_errors=True)  # of an attempt that was cut off
        problems += unpack(path, folder, name)
        top = ARCHIVE_SUFFIX.sub("", name)
        files |= {f"{top}/{member}": file for member, file in list_files([folder]).items()}
    return files, problems


def _amendments(dataset: Dataset, entries: list[Entry]) -> tuple[list[Draft], list[Problem]]:
    if not entries:
        return [], []
    rows = list(dataset.items.values_list("name", "identity"))
    identities, uses = dict(rows), Counter(name for name, _ in rows)
    drafts = [
        Draft(
            Item(identity=identities[entry.name], caption=entry.caption),
            Thumbnail(),
            entry.label,
            group=entry.group,
            patient=entry.patient,
        )
        for entry in entries
        if uses[entry.name] == 1
    ]
    message = "Several items have this name, so its row in the table was not applied."
    return drafts, [Problem(entry.name, message) for entry in entries if uses[entry.name] > 1]
