from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from core.archives import as_folders
from core.errors import GlintError, Problem
from core.file_names import printable
from core.folders import describe_images, list_files
from glint.commands import common
from glint.reading import describe_problems
from workers.commands import start_django

if TYPE_CHECKING:
    from webapp.datasets.models import Dataset
    from webapp.jobs.models import Job

FOLLOWING_JOBS = ("prediction", "splitting")


@click.command()
@common.paths_argument
@click.option("--project", required=True, help="Made if it is missing.")
@click.option("--dataset", required=True, help="Made if it is missing.")
@click.option(
    "--kind",
    type=click.Choice(["objects", "fields", "figures"], case_sensitive=False),
    help="Thumbnails, whole microscope fields, or figures and articles.",
)
@common.bit_depth_option
def ingest(
    paths: tuple[Path, ...], project: str, dataset: str, kind: str | None, bit_depth: int | None
) -> None:
    """Import files, folders and archives, with or without a running server."""
    files = list_files(paths)
    if not files:
        raise GlintError(f"There are no files in {', '.join(map(str, paths))}.")
    start_django()
    from webapp.imports import services as imports
    from webapp.jobs.models import Status

    target = _dataset(project.strip(), dataset.strip(), kind, files)
    if bit_depth:
        if target.bit_depth not in (None, bit_depth):
            raise GlintError(f"{target} has a bit depth of {target.bit_depth}, not {bit_depth}.")
        target.bit_depth = bit_depth
        target.save(update_fields=["bit_depth"])
    as_fields = kind == "fields" if kind else target.imports.filter(as_fields=True).exists()
    upload = imports.begin(target, None, as_fields)
    imports.add_paths(upload, files)
    folder = "/".join(paths[0].resolve().parts[-2:]) if paths[0].is_dir() and not paths[1:] else ""
    job = _finish(imports.start(upload, folder=printable(folder.lstrip("/"))))
    upload.refresh_from_db()
    problems = [Problem(*row) for row in upload.problems.values_list("file", "message")]
    for problem in problems:
        click.echo(describe_problems([problem])[0], err=True)
    if job.status != Status.DONE:
        raise GlintError(job.error or "The import was cancelled.")
    if problems and not upload.tally:
        raise GlintError("Nothing could be imported.")
    click.echo(f"{upload.summary}. Problems: {len(problems)}.")
    _finish_what_follows(job)


def _finish(job: "Job") -> "Job":
    from tqdm import tqdm

    from workers import local

    with tqdm(total=1, leave=False, disable=None, bar_format="{desc} |{bar}|") as bar:

        def show(job: "Job") -> None:
            bar.n = job.progress
            bar.set_description_str(job.stage_title)

        return local.finish(job, show)


def _finish_what_follows(imported: "Job") -> None:
    """Verdicts and panels, unless there is a worker to see to them."""
    from webapp.jobs.models import ACTIVE, Worker

    later = imported.dataset.jobs.filter(pk__gt=imported.pk, kind__in=FOLLOWING_JOBS)
    while not Worker.alive().exists() and (job := later.filter(status__in=ACTIVE).last()):
        if error := _finish(job).error:
            click.echo(f"note: “{job}” failed. {error}", err=True)


def _dataset(
    project_name: str, name: str, kind: str | None, files: Mapping[str, Path]
) -> "Dataset":
    from django.db import transaction

    from webapp.datasets.models import Dataset
    from webapp.datasets.services import create_dataset
    from webapp.projects.models import Project
    from webapp.projects.services import create_project

    if not (0 < len(project_name) <= 100 and 0 < len(name) <= 100):
        raise GlintError("The names of a project and a dataset have 1 to 100 characters.")
    kind = "objects" if kind == "fields" else kind
    if not kind and not Dataset.objects.filter(project__name=project_name, name=name).exists():
        kind = _evident_kind(files)
    with transaction.atomic():
        projects = list(Project.objects.filter(name=project_name))
        if len(projects) > 1:
            raise GlintError(f"{len(projects)} projects are named {project_name}. Rename one.")
        project = projects[0] if projects else create_project(project_name, None)
        dataset = project.datasets.filter(name=name).first()
        if dataset and kind not in (None, dataset.kind):
            raise GlintError(f"{name} holds {dataset.kind}, not {kind}.")
        return dataset or create_dataset(project, name, str(kind))


def _evident_kind(given: Mapping[str, Path]) -> str:
    from figures.articles.sources import extension, is_article_xml

    with TemporaryDirectory() as scratch:
        files, _ = as_folders(given, Path(scratch))
        if any(extension(name) == "pdf" or is_article_xml(name, files[name]) for name in files):
            return "figures"
        labelled = [
            kind
            for kind in ("objects", "figures")
            if any(entry.label for entry in describe_images(files, kind).entries)
        ]
    if len(labelled) != 1:
        raise GlintError("Say what these files are: --kind objects, fields or figures.")
    return labelled[0]
