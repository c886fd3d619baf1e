from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from core import model_file
from core.errors import GlintError
from glint.methods import kind_of
from glint.model import STARTER, model_path
from webapp import store
from webapp.datasets.models import Dataset
from webapp.experiments.review import Review
from webapp.experiments.services import check_kind
from webapp.jobs import services as jobs
from webapp.jobs.models import Lane
from webapp.projects.models import Project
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
    card = {
        "dataset": dataset.name,
        "synthetic": dataset.synthetic,
        "author": author and author.username,
        "operating_point": review.title,
        "held_out": {name: list(estimate) for name, estimate in review.rates.items()},
        "protocol": experiment.protocol.describe(),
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
    check_kind(version.method, dataset)
    if version.project_id != dataset.project_id:
        raise GlintError("That model is in another project. Download it there and upload it here.")
    if not version.file:
        raise GlintError(f"{version} has not finished training.")
    request = {"version": version.pk, "after_import": after_import}
    job, new = jobs.submit("prediction", f"Run {version} on {dataset}", dataset, author, request)
    if new:
        run = Run.objects.create(version=version, dataset=dataset, job=job)
        jobs.show_result_at(job, run.get_absolute_url())
    return job.run
