"""What the first stage of an import leaves for the later ones."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import Problem
from webapp import store
from webapp.jobs.models import Job


class Taken(NamedTuple):
    """Files that are no plain images or label tables, claimed by the stages that read them."""

    names: set[str]
    notes: Any  # JSON, for those stages
    problems: list[Problem]
    # Those of `names` that label tables and class folders speak of, as of any plain image.
    images: frozenset[str] = frozenset()


class Listing(NamedTuple):
    paths: dict[str, str]  # by name, from the `staged` folder
    entries: list  # the fields of a core.folders.Entry, for each plain image
    notes: Any
    taken_entries: dict[str, Any]  # likewise, by name, for `Taken.images`


def staged(job: Job) -> Path:
    return store.scratch(job.upload.scratch_name)


def write_listing(job: Job, listing: Listing) -> None:
    with store.writing(staged(job) / "listing") as file:
        file.write(json.dumps(listing).encode())


def read_listing(job: Job) -> Listing:
    return Listing(*json.loads((staged(job) / "listing").read_bytes()))
