"""Checking stored files against their hashes."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from webapp import store
from webapp.projects.models import Project
from webapp.references import describe_file, referenced_files


class Audit(NamedTuple):
    checked: int
    faults: list[str]
    unreferenced: int


def audit() -> Iterator[tuple[Project, Audit]]:
    for project in Project.objects.order_by("pk"):
        files = referenced_files(project.pk)
        faults = [
            f"{describe_file(project.pk, sha)}: {fault} ({store.path(project.pk, sha)})"
            for sha in sorted(files)
            if (fault := _fault(store.path(project.pk, sha)))
        ]
        on_disk = store.project_folder(project.pk).glob("*/*")
        yield project, Audit(len(files), faults, sum(file.name not in files for file in on_disk))


def _fault(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return "" if hashlib.file_digest(file, "sha256").hexdigest() == path.name else "changed"
    except FileNotFoundError:
        return "missing"
    except OSError as error:
        return f"unreadable, {error.strerror}"
