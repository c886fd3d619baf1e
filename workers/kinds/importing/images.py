"""Image files to items."""

from typing import Any

from core.errors import GlintError, Problem
from core.folders import Entry
from core.images import AMBIGUOUS_PEAK, BIT_DEPTH_QUESTION, read_image
from webapp.datasets.items import draft_item, save_drafts
from webapp.imports.services import report
from webapp.jobs.models import Job
from webapp.labels.models import Source
from workers.kinds.importing.staging import read_listing, staged
from workers.stage import Payload, Save, portions, previous_results

CHUNK_IMAGES = {"objects": 500, "figures": 100}


def plan(job: Job) -> list[Payload]:
    listing = read_listing(job)
    images = [[listing.paths[entry[0]], entry] for entry in listing.entries]
    return _payloads(job, images, defer_dim=True)


def plan_dim(job: Job) -> list[Payload]:
    """Dim 16-bit images may hold fewer bits. A bright one in the same import shows they don't."""
    results = previous_results(job)
    dim = [image for result in results for image in result["dim"]]
    if dim and not job.dataset.bit_depth and not any(result["bright"] for result in results):
        raise GlintError(BIT_DEPTH_QUESTION)
    return _payloads(job, dim, defer_dim=False)


def read(job: Job, payload: Payload) -> Save:
    dataset, folder = job.dataset, staged(job)
    drafts, problems, dim, bright = [], [], [], False
    for path, fields in payload["images"]:
        entry = Entry(*fields)
        try:
            image = read_image(folder / path, dataset.bit_depth)
        except GlintError as error:
            problems.append(Problem(entry.name, str(error)))
            continue
        if image.white_assumed and payload["defer_dim"]:
            if image.pixels.max() <= AMBIGUOUS_PEAK:
                dim.append([path, fields])
                continue
            bright = True
        data = (folder / path).read_bytes()
        draft = draft_item(dataset, entry.name, data, image, caption=entry.caption)
        draft.label, draft.group, draft.patient = entry.label, entry.group, entry.patient
        # Glint's exports say so, and a model's labels must not come back as people's.
        if entry.extra.get("label_source") == Source.MODEL:
            draft.label_source = Source.MODEL
        draft.item.number = entry.extra.get("number", "")[:100]
        drafts.append(draft)

    def save() -> dict[str, Any]:
        added = save_drafts(dataset, drafts, job.author)
        tally = {f"{dataset.kind} added": added, "already there": len(drafts) - added}
        report(job.upload, problems, tally)
        return {"dim": dim, "bright": bright}

    return save


def _payloads(job: Job, images: list, defer_dim: bool) -> list[Payload]:
    parts = portions(images, CHUNK_IMAGES[job.dataset.kind])
    return [{"images": part, "defer_dim": defer_dim} for part in parts]
