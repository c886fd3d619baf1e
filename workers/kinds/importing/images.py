"""Image files to items."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import GlintError, Problem
from core.folders import Entry
from core.images import AMBIGUOUS_PEAK, BIT_DEPTH_QUESTION, Image, read_image
from detection.find import find_objects
from detection.find_boxes import thumbnail_side
from detection.mask import MAX_SIDE
from webapp.datasets.items import draft_item, save_drafts
from webapp.datasets.models import Dataset
from webapp.imports.services import report
from webapp.jobs.models import Job
from workers.kinds.importing.staging import read_listing, staged
from workers.stage import Payload, Save, portions, previous_results

CHUNK_IMAGES = {"objects": 500, "figures": 100, "fields": 8}
# An image with this many objects, and wider than this many thumbnails, is a whole field.
FIELD_OBJECTS = 5
FIELD_WIDTH = 8.5
IS_A_FIELD = (
    "This looks like a whole field, not the thumbnail of one object. Import it as whole fields "
    "(--kind fields). If it is one large object, raise the dataset's object size first."
)


@dataclass
class Reader:
    """A chunk's images, one at a time. Unreadable ones are noted, and dim ones put off."""

    job: Job
    payload: Payload
    problems: list[Problem] = field(default_factory=list)
    # For `plan_dim`.
    result: dict[str, Any] = field(default_factory=lambda: {"dim": [], "bright": False})

    def __iter__(self) -> Iterator[tuple[Entry, Path, Image]]:
        folder = staged(self.job)
        for path, fields in self.payload["images"]:
            entry = Entry(*fields)
            try:
                image = read_image(folder / path, self.job.dataset.bit_depth)
            except GlintError as error:
                self.problems.append(Problem(entry.name, str(error)))
                continue
            if image.white_assumed and self.payload["defer_dim"]:
                if image.pixels.max() <= AMBIGUOUS_PEAK:
                    self.result["dim"].append([path, fields])
                    continue
                self.result["bright"] = True
            yield entry, folder / path, image


def plan(job: Job) -> list[Payload]:
    return plan_entries(job, read_listing(job).entries)


def plan_entries(job: Job, entries: list) -> list[Payload]:
    paths = read_listing(job).paths
    return _payloads(job, [[paths[entry[0]], entry] for entry in entries], defer_dim=True)


def plan_dim(job: Job) -> list[Payload]:
    """Dim 16-bit images may hold fewer bits. A bright one in the same import shows they don't."""
    results = previous_results(job)
    dim = [image for result in results for image in result["dim"]]
    if dim and not job.dataset.bit_depth and not any(result["bright"] for result in results):
        raise GlintError(BIT_DEPTH_QUESTION)
    return _payloads(job, dim, defer_dim=False)


def read(job: Job, payload: Payload) -> Save:
    dataset, reader = job.dataset, Reader(job, payload)
    drafts = []
    for entry, path, image in reader:
        if dataset.kind == Dataset.Kind.OBJECTS and _is_a_field(image, dataset.object_size):
            reader.problems.append(Problem(entry.name, IS_A_FIELD))
            continue
        drafts.append(draft_item(dataset, entry.name, path.read_bytes(), image).described_by(entry))

    def save() -> dict[str, Any]:
        added = save_drafts(dataset, drafts, job.author)
        tally = {f"{dataset.kind} added": added, "already there": len(drafts) - added}
        report(job.upload, reader.problems, tally)
        return reader.result

    return save


def _is_a_field(image: Image, object_size: int | None) -> bool:
    side = max(image.pixels.shape[:2])
    if side > MAX_SIDE:
        return True
    wide = side > FIELD_WIDTH * max(thumbnail_side(object_size), thumbnail_side())
    return wide and len(find_objects(image, object_size)) >= FIELD_OBJECTS


def _payloads(job: Job, images: list, defer_dim: bool) -> list[Payload]:
    parts = portions(images, CHUNK_IMAGES["fields" if job.upload.as_fields else job.dataset.kind])
    return [{"images": part, "defer_dim": defer_dim} for part in parts]
