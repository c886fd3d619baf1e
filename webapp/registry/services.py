from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Max

from core import model_file
from core.errors import GlintError
from glint.methods import kind_of
from glint.model import STARTER, load_model, model_path
from webapp import store
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment
from webapp.experiments.review import Review
from webapp.experiments.services import check_kind
from webapp.jobs import services as jobs
from webapp.jobs.models import Lane
from webapp.projects.models import Project
from webapp.registry.card import check_card
from webapp.registry.models import STARTER_NUMBER, ModelVersion, Run


def add_starter(project: Project) -> ModelVersion:
    """The project keeps its own copy, so that an upgrade can't change its predictions."""
    description, _ = model_file.read(model_path(STARTER))
    return project.model_versions.create(
        number=STARTER_NUMBER,
        kind=kind_of(description["method"]),
        method=description["method"],
        settings=description["settings"],
        card=description["card"],
        file=store.put_file(project.pk, model_path(STARTER)),
    )


@transaction.atomic
def add_version(project_id: int, method: str, **fields: Any) -> ModelVersion:
    """A version with the project's next number."""
    project = Project.objects.select_for_update(no_key=True).get(pk=project_id)
    last = project.model_versions.aggregate(last=Max("number"))["last"] or STARTER_NUMBER
    return project.model_versions.create(
        number=last + 1, kind=kind_of(method), method=method, **fields
    )


def start_training(review: Review, author: User | None) -> ModelVersion:
    """Train on the experiment's whole snapshot, at the reviewed operating point."""
    result, experiment = review.result, review.result.experiment
    dataset = experiment.dataset
    if experiment.version_id:
        raise GlintError("This is a test of a finished model. Train from an experiment.")
    card = {
        "dataset": dataset.name,
        "snapshot": str(experiment.snapshot),
        "synthetic": dataset.synthetic,
        "author": author and author.username,
        "operating_point": review.title,
        "held_out": {name: list(estimate) for name, estimate in review.rates.items()},
        "protocol": experiment.design,
    }
    request = {"result": result.pk, "point": review.point}
    with transaction.atomic():
        title = f"Train {result.method} on {dataset}"
        job, new = jobs.submit("training", title, dataset, author, request, Lane.LONG)
        if not new:
            return job.version
        version = add_version(
            dataset.project_id,
            result.method,
            settings=review.settings,
            card=card,
            snapshot=experiment.snapshot,
            result=result,
            job=job,
            author=author,
        )
        jobs.show_result_at(job, version.get_absolute_url())
    return version


@transaction.atomic
def start_run(
    version: ModelVersion, dataset: Dataset, author: User | None, after_import: int | None = None
) -> Run:
    """Score the dataset; after an import, only the items that have no prediction yet."""
    check_usable(version, dataset)
    request = {"version": version.pk, "after_import": after_import}
    job, new = jobs.submit("prediction", f"Run {version} on {dataset}", dataset, author, request)
    if new:
        run = Run.objects.create(version=version, dataset=dataset, job=job)
        jobs.show_result_at(job, run.get_absolute_url())
    return job.run


@transaction.atomic
def start_test(
    version: ModelVersion, dataset: Dataset, author: User | None, match_names: bool = True
) -> Experiment:
    """Score the version against the dataset's labels, without what it was trained on.

    `match_names` takes slides, patients and articles of one name in two datasets to be the same.
    """
    check_usable(version, dataset)
    name, request = f"Test of {version.name}", {"version": version.pk, "match_names": match_names}
    job, new = jobs.submit("version_test", f"{name} on {dataset}", dataset, author, request)
    if new:
        experiment = dataset.experiments.create(
            job=job, author=author, version=version, name=name, settings={}
        )
        experiment.results.create(
            method=version.method, title=str(version), settings=version.settings
        )
        jobs.show_result_at(job, experiment.get_absolute_url())
    return job.experiment


def upload_version(project: Project, upload: File, author: User | None) -> ModelVersion:
    """A file that the project already has gives that version back."""
    if upload.size > model_file.MAX_MODEL_BYTES:
        raise GlintError(f"A model file may have {model_file.MAX_MODEL_BYTES // 2**20} MB at most.")
    with NamedTemporaryFile(dir=store.scratch("model-uploads")) as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        model = load_model(copy.name)
        check_card(model.card)
        sha = store.put_file(project.pk, Path(copy.name))
    return project.model_versions.filter(file=sha).first() or add_version(
        project.pk,
        model.name,
        settings=model.method.settings.model_dump(),
        card=model.card,
        file=sha,
        author=author,
        uploaded_as=(upload.name or "a file")[:255],
    )


def check_usable(version: ModelVersion, dataset: Dataset) -> None:
    if version.project_id != dataset.project_id:
        raise GlintError("That model is in another project. Download it there and upload it here.")
    check_kind(version.method, dataset)
    if not version.file:
        raise GlintError(f"{version.name} has not finished training.")
    if version.archived:
        raise GlintError(f"{version.name} is archived. Restore it first.")
