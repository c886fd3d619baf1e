"""Whole fields and slide tables."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from core.errors import GlintError, Problem
from core.file_names import folder_of, is_image
from core.folders import Entry
from core.label_table import LabelTables
from core.tables import is_table
from detection.slide_table import SlideRow, read_slide_tables
from webapp import store
from webapp.datasets.items import MAX_GROUP_NAME, ensure_groups, file_identity
from webapp.datasets.models import Dataset, Original
from webapp.imports.services import report
from webapp.jobs.models import Job
from webapp.slides.naming import slides_of_folders
from webapp.slides.objects import Finding, save_finding, search_field
from webapp.slides.services import describe_slides
from workers.kinds.importing import images
from workers.kinds.importing.staging import Taken, read_listing
from workers.stage import Payload, Save, Stage

LARGEST_THUMBNAIL = 80
IS_A_THUMBNAIL = (
    "This is as small as the thumbnail of one object, so it is no whole field. "
    "Import it as a thumbnail (--kind objects)."
)
NO_LABELS = "A field's label says nothing of each object in it, so these labels were not used."


def take(job: Job, files: Mapping[str, Path]) -> Taken:
    rows, problems = read_slide_tables(files)
    names = [name for name in files if is_image(name)] if job.upload.as_fields else []
    if not names:
        return Taken(set(), {"slides": rows, "fields": []}, problems)
    # A table with a file column may name each field's slide and patient.
    tables = LabelTables(files, names, "objects")
    labelled = {f.sources["label"][0] for f in tables.facts.values() if "label" in f.sources}
    problems += [problem for problem in tables.problems if problem not in problems]
    problems += [Problem(table, NO_LABELS) for table in sorted(labelled)]
    # Only a table makes a folder of folders one slide: an earlier folder's name is no evidence.
    described = job.dataset.groups.exclude(status="", patient="", red_cells=None, volume_ul=None)
    known = [*(row.name for row in rows), *described.values_list("name", flat=True)]
    slides = slides_of_folders(set(map(folder_of, names)), known)
    alone = len(rows) == len(slides) == 1
    top = job.params["folder"]
    unnamed = rows[0].name if alone else slides_of_folders([top], known)[top]
    unnamed = unnamed or f"Slide of import {job.upload.pk}"
    entries = []
    for name in names:
        said = tables.facts[name].values
        slide = said.get("group") or slides[folder_of(name)] or unnamed
        patient = said.get("patient") or ""
        entries.append(Entry(name, None, slide[:MAX_GROUP_NAME], patient[:MAX_GROUP_NAME], "", {}))
    return Taken({*names, *filter(is_table, files)}, {"slides": rows, "fields": entries}, problems)


def _notes(job: Job) -> dict[str, list]:
    if job.dataset.kind != Dataset.Kind.OBJECTS:
        return {"slides": [], "fields": []}
    return read_listing(job).notes


def plan(job: Job) -> list[Payload]:
    return images.plan_entries(job, _notes(job)["fields"])


def find(job: Job, payload: Payload) -> Save:
    """Holds one field at a time, and of the others only their objects' thumbnails."""
    dataset, reader = job.dataset, images.Reader(job, payload)
    arrivals: list[tuple[Entry, Original, Finding | None]] = []
    for entry, path, image in reader:
        height, width = image.pixels.shape[:2]
        if max(height, width) <= LARGEST_THUMBNAIL:
            reader.problems.append(Problem(entry.name, IS_A_THUMBNAIL))
            continue
        sha = store.put_file(job.project_id, path)
        field = Original(dataset=dataset, name=entry.name, file=sha, width=width, height=height)
        field.identity = file_identity(sha, entry.name)
        known = dataset.originals.filter(identity=field.identity).exists()
        arrivals.append((entry, field, None if known else search_field(dataset, field, image)))

    def save() -> dict[str, Any]:
        dataset.lock()
        tally: Counter[str] = Counter()
        for entry, field, finding in arrivals:
            try:
                tally.update(_save_field(job, entry, field, finding))
            except GlintError as error:
                reader.problems.append(Problem(entry.name, str(error)))
        report(job.upload, reader.problems, tally)
        return reader.result

    return save


def _save_field(job: Job, entry: Entry, field: Original, finding: Finding | None) -> dict[str, int]:
    dataset = job.dataset
    twin = dataset.originals.filter(identity=field.identity).select_related("group").first()
    if twin or not finding:
        if twin and folder_of(entry.name) and str(twin.group) != entry.group:
            raise GlintError(f"This very field is in slide {twin.group} already, and stays there.")
        return {"fields already there": 1}
    field.group_id = ensure_groups(dataset, [(entry.group, entry.patient)])[entry.group]
    _refuse_namesake(field, entry.group)
    field.save()
    return {"fields added": 1, "objects found": save_finding(dataset, finding)["new"]}


def _refuse_namesake(field: Original, slide: str) -> None:
    """Two patients' folders may both be called slide1, and must not become one slide."""
    path = PurePosixPath(field.name)
    others = Original.objects.filter(group=field.group_id, name__endswith=path.name)
    for other in map(PurePosixPath, others.values_list("name", flat=True)):
        # A field that came in no folder lay in its slide's.
        if (slide, *other.parts)[-2:] == (slide, *path.parts)[-2:]:
            raise GlintError(
                f"Slide {slide} has a different field of this name. If this is another slide, "
                "rename its folder; otherwise rename the file."
            )


def plan_table(job: Job) -> list[Payload]:
    rows = _notes(job)["slides"]
    return [{"rows": rows}] if rows else []


def apply_table(job: Job, payload: Payload) -> Save:
    def save() -> None:
        rows = [SlideRow(*row) for row in payload["rows"]]
        refusals = describe_slides(job.dataset, rows)
        problems = [Problem("slide table", message) for message in refusals]
        report(job.upload, problems, {"slides described": len(rows) - len(refusals)})

    return save


STAGES = [
    Stage("Finding objects", find, plan),
    Stage("Finding objects in dim 16-bit fields", find, images.plan_dim),
    Stage("Reading the slide table", apply_table, plan_table),
]
