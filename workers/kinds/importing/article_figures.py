"""Articles to groups, originals and figures."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from core.errors import GlintError, Problem
from core.folders import Entry
from core.images import read_image
from figures.articles import Article, Source, read_article
from figures.articles.identity import Metadata
from figures.articles.jats import read_jats
from figures.articles.sources import extension
from webapp import store
from webapp.datasets.items import draft_item
from webapp.datasets.models import Dataset, Group
from webapp.imports.models import Import
from webapp.imports.services import report
from webapp.jobs.models import Job
from webapp.panels import services as panels
from webapp.panels.articles import Arrival, save_article
from workers.isolation import Crashed, isolated
from workers.kinds.importing.staging import read_listing, staged
from workers.stage import Payload, Save, portions

CHUNK_ARTICLES = 8
# For one article. Most take under a second.
CPU_SECONDS = 300


def plan(job: Job, pdfs: bool) -> list[Payload]:
    if job.dataset.kind != Dataset.Kind.FIGURES:
        return []
    listing = read_listing(job)
    entries = listing.taken_entries
    sources = [
        {
            "name": name,
            "paths": {member: listing.paths[member] for member in members},
            "entries": {member: entries[member] for member in members if member in entries},
        }
        for name, members in listing.notes["sources"]
        if (extension(name) == "pdf") == pdfs
    ]
    return [{"sources": part} for part in portions(sources, CHUNK_ARTICLES)]


def read(job: Job, payload: Payload) -> Save:
    arrivals, problems = [], []
    for source in payload["sources"]:
        files = {name: staged(job) / path for name, path in source["paths"].items()}
        article = _read_safely(source["name"], files)
        problems += article.problems
        if article.key:
            arrival = _arrival(job.dataset, source, article, files, problems)
            if arrival.figures or arrival.from_xml:
                arrivals.append(arrival)

    def save() -> None:
        saved = [save_article(job.dataset, arrival, job.author) for arrival in arrivals]
        report(job.upload, problems, sum((Counter(tally) for _, tally in saved), Counter()))
        for arrival, (group, _) in zip(arrivals, saved, strict=True):
            _withdraw_missing(job.upload, group, arrival.name)

    return save


def crash_problem(name: str, crash: Crashed) -> Problem:
    return Problem(name, f"The reader {crash} on this file, which is probably damaged.")


def _read_safely(name: str, files: Mapping[str, Path]) -> Article:
    try:
        return isolated(partial(read_article, Source(name, list(files)), files), CPU_SECONDS)
    except Crashed as crash:
        pdfs = [member for member in files if extension(member) == "pdf"]
        if name in pdfs or not pdfs:
            return Article("", "", "", "", [], [crash_problem(name, crash)])
        article = _read_safely(name, {n: path for n, path in files.items() if n not in pdfs})
        article.problems.append(crash_problem(", ".join(pdfs), crash))
        return article


def _arrival(
    dataset: Dataset,
    source: Payload,
    article: Article,
    files: Mapping[str, Path],
    problems: list[Problem],
) -> Arrival:
    name, drafts = source["name"], []
    for figure in article.figures:
        try:
            image = read_image(figure.data, dataset.bit_depth)
        except GlintError as error:
            problems.append(Problem(name, f"Figure {figure.number}: {error}"))
            continue
        said = source["entries"].get(figure.name)
        label, caption = (Entry(*said).label, Entry(*said).caption) if said else (None, "")
        fields = {
            "caption": caption or figure.caption,
            "number": figure.number,
            "page": figure.page,
        }
        drafts.append(draft_item(dataset, figure.name, figure.data, image, **fields))
        drafts[-1].label = label
    from_xml = extension(name) != "pdf"
    captions = {f.number: f.caption for f in read_jats(files[name]).figures} if from_xml else {}
    kept = [member for member in files if member == name or extension(member) == "pdf"]
    stored = {member: store.put_file(dataset.project_id, files[member]) for member in kept}
    metadata = Metadata(article.title, article.doi, article.licence)
    return Arrival(name, article.key, metadata, from_xml, captions, stored, drafts)


def _withdraw_missing(upload: Import, group: Group, source: str) -> None:
    """A figure that one of an article's files lacks is no problem if another brought it."""
    present = tuple(f"Figure {number}: " for number in group.items.values_list("number", flat=True))
    names = [source, *group.originals.values_list("name", flat=True)]
    reported = upload.problems.filter(file__in=names).values_list("pk", "message")
    upload.problems.filter(
        pk__in=[pk for pk, text in reported if text.startswith(present)]
    ).delete()


def plan_conclusion(job: Job) -> list[Payload]:
    return [{}] if job.dataset.kind == Dataset.Kind.FIGURES else []


def conclude(job: Job, payload: Payload) -> Save:
    dataset = job.dataset
    # Where there are figures to score, splitting follows the prediction instead.
    scoring = dataset.default_model and dataset.live_items.filter(score=None).exists()
    due = not scoring and panels.due_figures(dataset, panels.splitting_version(dataset))

    def save() -> None:
        if due:
            panels.start_splitting(dataset, job.author, after=job)

    return save
