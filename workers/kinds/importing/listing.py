"""Unpack archives, and work out what each file of an import is."""

import shutil
from collections import Counter
from pathlib import Path

from core.archives import as_folders
from core.errors import Problem
from core.file_names import is_image, is_junk
from core.folders import Entry, describe_images
from core.tables import is_table
from webapp.datasets.items import Draft, save_drafts
from webapp.datasets.models import Dataset, Item, Thumbnail
from webapp.imports import services
from webapp.jobs.models import Job
from workers.kinds.importing import articles, fields
from workers.kinds.importing.staging import Listing, staged, write_listing
from workers.stage import Payload, Save


def make_listing(job: Job, payload: Payload) -> Save:
    upload, dataset = job.upload, job.dataset
    files, problems = _unpacked(job)
    special = fields if dataset.kind == Dataset.Kind.OBJECTS else articles
    taken = special.take(job, files)
    folder = staged(job)
    paths = {name: str(path.relative_to(folder)) for name, path in files.items()}
    hidden = taken.names - taken.images
    files = {name: path for name, path in files.items() if name not in hidden}
    tables = set(filter(is_table, files))
    # A table may also speak of items that an earlier import brought.
    earlier = dataset.items.values_list("name", flat=True) if tables else ()
    entries, table_problems = describe_images(files, dataset.kind, earlier)
    amendments, ambiguous = _amendments(dataset, [e for e in entries if e.name not in files])
    problems += taken.problems + table_problems + ambiguous
    problems += [
        Problem(name, "Glint doesn't read this kind of file.")
        for name in files.keys() - tables
        if not is_image(name)
    ]
    plain = [e for e in entries if e.name in files and e.name not in taken.images]
    claimed = {e.name: e for e in entries if e.name in taken.images}
    write_listing(job, Listing(paths, plain, taken.notes, claimed))

    def save() -> None:
        save_drafts(dataset, amendments, job.author)
        services.report(upload, problems, {"earlier items named in a table": len(amendments)})

    return save


def _unpacked(job: Job) -> tuple[dict[str, Path], list[Problem]]:
    files = sorted(services.staged_files(job.upload).items())
    folder = staged(job) / "unpacked"
    shutil.rmtree(folder, ignore_errors=True)  # of an attempt that was cut off
    return as_folders({name: path for name, path in files if not is_junk(name)}, folder)


def _amendments(dataset: Dataset, entries: list[Entry]) -> tuple[list[Draft], list[Problem]]:
    if not entries:
        return [], []
    rows = list(dataset.items.values_list("name", "identity"))
    identities, uses = dict(rows), Counter(name for name, _ in rows)
    drafts = [
        Draft(Item(identity=identities[entry.name]), Thumbnail()).described_by(entry)
        for entry in entries
        if uses[entry.name] == 1
    ]
    message = "Several items have this name, so its row in the table was not applied."
    return drafts, [Problem(entry.name, message) for entry in entries if uses[entry.name] > 1]
