"""ImageCLEF's separation XML: true panel boxes for figures of this import or an earlier one."""

from collections import defaultdict
from pathlib import Path

from core.errors import GlintError, Problem
from core.file_names import ImageFinder, folder_of
from figures.imageclef import is_separation, read_separation
from figures.limits import MAX_XML_BYTES
from figures.xml_input import HEAD_BYTES
from webapp.datasets.models import Dataset, Item
from webapp.imports.services import report
from webapp.jobs.models import Job
from webapp.panels.corrections import import_boxes
from workers.kinds.importing.staging import read_listing, staged
from workers.stage import Payload, Save, portions

CHUNK_FIGURES = 50


def holds_boxes(name: str, path: Path) -> bool:
    if not name.lower().endswith(".xml"):
        return False
    with path.open("rb") as file:
        return is_separation(file.read(HEAD_BYTES))


def plan(job: Job) -> list[Payload]:
    if job.dataset.kind != Dataset.Kind.FIGURES:
        return []
    listing = read_listing(job)
    if not listing.notes["boxes"]:
        return []
    ids = defaultdict(list)
    for name, pk in job.dataset.items.values_list("name", "pk"):
        ids[name].append(pk)
    # A name means a figure of this import before one of an earlier import.
    finders = [ImageFinder("", filter(ids.__contains__, listing.paths)), ImageFinder("", ids)]
    figures, problems = [], []
    for file in listing.notes["boxes"]:
        try:
            with (staged(job) / listing.paths[file]).open("rb") as xml:
                annotations = read_separation(xml.read(MAX_XML_BYTES + 1))
        except GlintError as error:
            problems.append(Problem(file, str(error)))
            continue
        for written, boxes in annotations.items():
            spellings = f"{folder_of(file)}/{written}".lstrip("/"), written
            matches = (finder.find(each) for finder in finders for each in spellings)
            found = [pk for name in next(filter(None, matches), []) for pk in ids[name]]
            if len(found) == 1:
                figures.append([file, found[0], boxes])
            else:
                cause = "Several figures are" if found else "No figure is"
                problems.append(Problem(file, f"{cause} named {written[:200]!r}."))
    parts = portions(figures, CHUNK_FIGURES)
    return [{"problems": problems, "figures": []}, *({"problems": [], "figures": p} for p in parts)]


def read(job: Job, payload: Payload) -> Save:
    """Each figure is saved by itself, against those who may be editing it. A repeat is harmless."""
    problems, count = [Problem(*problem) for problem in payload["problems"]], 0
    items = Item.objects.in_bulk([pk for _, pk, _ in payload["figures"]])
    for file, pk, boxes in payload["figures"]:
        if item := items.get(pk):
            item.dataset = job.dataset
            try:
                notice = import_boxes(item, boxes, job.author).notice
            except GlintError as error:
                notice = str(error)
            problems += [Problem(file, f"{item.name}: {notice}")] if notice else []
            count += not notice
    return lambda: report(job.upload, problems, {"figures with panel boxes": count})
