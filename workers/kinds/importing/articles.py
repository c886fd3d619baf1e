"""Articles, and panel boxes that come with figures."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from core.errors import GlintError, Problem
from core.file_names import is_image
from core.tables import is_table
from figures.articles import Source, find_sources
from figures.articles.credits import read_credits
from figures.articles.pdf import read_pdf_metadata
from figures.articles.sources import extension
from webapp.datasets.models import Dataset
from webapp.jobs.models import Job
from webapp.panels.articles import credit_articles
from workers.isolation import Crashed, isolated
from workers.kinds.importing import article_figures, separation
from workers.kinds.importing.article_figures import CPU_SECONDS, crash_problem
from workers.kinds.importing.staging import Taken, read_listing
from workers.stage import Payload, Save, Stage


def take(job: Job, files: Mapping[str, Path]) -> Taken:
    sources, problems = _sources(files)
    boxes = [name for name in files if separation.holds_boxes(name, files[name])]
    names = {*boxes, *(p.file for p in problems), *(n for s in sources for n in s.members)}
    # A label table counts as one even where an article links to it.
    names -= {name for name in names if is_table(name) and "label" in name.rpartition("/")[2]}
    images = frozenset(filter(is_image, names))
    credits, unread = read_credits({name: files[name] for name in files if name not in names})
    notes = {"sources": sources, "boxes": boxes, "credits": credits}
    return Taken(names, notes, problems + unread, images)


def _sources(files: Mapping[str, Path]) -> tuple[list[Source], list[Problem]]:
    """Matching PDFs to their XML opens them, so one may crash the library even here."""
    pdfs = [name for name in files if extension(name) == "pdf"]
    if not pdfs:
        return find_sources(files), []
    allowed = CPU_SECONDS + len(files)
    with suppress(Crashed):
        return isolated(partial(find_sources, files), allowed), []
    problems = {}
    for name in pdfs:
        try:
            isolated(partial(_open, files[name]), CPU_SECONDS)
        except Crashed as crash:
            problems[name] = crash_problem(name, crash)
    sound = {name: path for name, path in files.items() if name not in problems}
    return isolated(partial(find_sources, sound), allowed), list(problems.values())


def _open(pdf: Path) -> None:
    with suppress(GlintError, OSError):
        read_pdf_metadata(pdf)


def plan_credits(job: Job) -> list[Payload]:
    of_figures = job.dataset.kind == Dataset.Kind.FIGURES
    return [{}] if of_figures and read_listing(job).notes["credits"] else []


def apply_credits(job: Job, payload: Payload) -> Save:
    return partial(credit_articles, job.dataset, read_listing(job).notes["credits"])


STAGES = [
    # XML goes first, so that the publisher's pictures win over those cut from a PDF.
    Stage("Reading articles", article_figures.read, partial(article_figures.plan, pdfs=False)),
    Stage("Reading PDFs", article_figures.read, partial(article_figures.plan, pdfs=True)),
    Stage("Reading titles and licences", apply_credits, plan_credits),
    Stage("Reading panel boxes", separation.read, separation.plan),
    Stage("Checking articles", article_figures.conclude, article_figures.plan_conclusion),
]
