from datetime import datetime
from typing import Any

from django.db.models import F
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, Schema, UploadedFile
from pydantic import BaseModel, Field

from core.errors import GlintError
from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL, Kind
from webapp.api.routes.experiments import ExperimentOut, review_at
from webapp.api.shapes import (
    CURSOR,
    FILE,
    Input,
    JobOut,
    Page,
    Paging,
    Username,
    oldest_first,
    page,
)
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment
from webapp.experiments.pages import open_dataset, open_result
from webapp.jobs.models import Status
from webapp.labels.filters import Id
from webapp.projects.access import Role, fetch, fetch_in_sight
from webapp.projects.models import Project
from webapp.registry import defaults, run_views, services, views
from webapp.registry.models import ModelVersion, Prediction, Run
from webapp.registry.paging import PAGE_SIZE, page_of
from webapp.requests import Request

router = Router()


class Training(Input):
    result_id: Id
    point: int | None = Field(None, description="By default, the method's own operating point.")


class Target(Input):
    dataset_id: Id


class ModelOut(Schema):
    id: int
    project_id: int
    number: int
    name: str
    kind: Kind
    method: str
    settings: dict[str, Any]
    card: dict[str, Any]
    synthetic: bool = Field(description="It was trained on synthetic data.")
    job: JobOut | None = Field(description="Its training, if that was here.")
    author: Username
    archived: bool
    created: datetime


class RunOut(Schema):
    id: int
    dataset_id: int
    model_id: int = Field(validation_alias="version_id")
    job: JobOut
    counts: dict[str, int]
    created: datetime


class PredictionOut(BaseModel, from_attributes=True):
    item_id: int
    name: str
    label: str
    score: float = Field(description="Higher is more likely positive.")
    flags: str
    details: dict[str, Any]


@router.get("/projects/{int:pk}/models", response=Page[ModelOut])
def list_models(request: Request, pk: int, paging: Query[Paging]) -> Any:
    versions = fetch(Project, request.user, pk).model_versions.select_related("job", "author")
    return oldest_first(request, versions, paging)


@router.post("/projects/{int:pk}/models", response=ModelOut)
def upload_model(request: Request, pk: int, file: File[UploadedFile]) -> ModelVersion:
    project = fetch(Project, request.user, pk, Role.MANAGER)
    return services.upload_version(project, file, request.user)


@router.post("/models", response=ModelOut)
def train_model(request: Request, body: Training) -> ModelVersion:
    """Train one result's method on the whole snapshot of its experiment."""
    result = open_result(request, body.result_id, Role.MANAGER)
    return services.start_training(review_at(result, body.point), request.user)


@router.get("/models/{int:pk}", response=ModelOut)
def get_model(request: Request, pk: int) -> ModelVersion:
    return fetch(ModelVersion, request.user, pk)


@router.get("/models/{int:pk}/file", openapi_extra=FILE)
def download_model(request: Request, pk: int) -> HttpResponseBase:
    return views.version_file(request, pk)


@router.post("/models/{int:pk}/run", response=RunOut)
def run_model(request: Request, pk: int, body: Target) -> Run:
    """Score every item of a dataset."""
    return services.start_run(*_pair(request, pk, body), request.user)


@router.post("/models/{int:pk}/test", response=ExperimentOut)
def test_model(request: Request, pk: int, body: Target) -> Experiment:
    """Score it against a dataset's labels, without the items that it was trained on."""
    return services.start_test(*_pair(request, pk, body), request.user)


@router.post("/models/{int:pk}/promote", response=ModelOut)
def promote_model(request: Request, pk: int, body: Target) -> ModelVersion:
    """Have it score the dataset's new imports."""
    version, dataset = _pair(request, pk, body)
    defaults.promote(version, dataset, request.user)
    return version


@router.get("/datasets/{int:pk}/runs", response=Page[RunOut])
def list_runs(request: Request, pk: int, paging: Query[Paging]) -> Any:
    return oldest_first(request, open_dataset(request, pk).runs.select_related("job"), paging)


@router.get("/runs/{int:pk}", response=RunOut)
def get_run(request: Request, pk: int) -> Run:
    return fetch_in_sight(Run, request.user, pk)


@router.get("/runs/{int:pk}/predictions", response=Page[PredictionOut])
def list_predictions(request: Request, pk: int, after: int = Query(0, description=CURSOR)) -> Any:
    """Positives, then negatives, each from the highest score down, 100 to a page."""
    run = get_run(request, pk)
    if run.job.status != Status.DONE:
        raise GlintError("This run has not finished.")
    mark = get_object_or_404(run.predictions, pk=after) if after else None
    labels = [POSITIVE_LABEL[run.dataset.kind], NEGATIVE_LABEL[run.dataset.kind]]
    found: list[Prediction] = []
    for label in labels[labels.index(mark.label) if mark else 0 :]:
        rows = run.predictions.filter(label=label).annotate(name=F("item__name"))
        part = page_of(rows, True, mark if mark and mark.label == label else None, None)
        found += part.rows
        if part.has_next or len(found) > PAGE_SIZE:
            return page(request, found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk)
    return page(request, found, None)


@router.get("/runs/{int:pk}/csv", openapi_extra=FILE)
def download_predictions(request: Request, pk: int) -> HttpResponseBase:
    return run_views.run_csv(request, pk)


def _pair(request: Request, pk: int, target: Target) -> tuple[ModelVersion, Dataset]:
    version = fetch(ModelVersion, request.user, pk, Role.MANAGER)
    return version, fetch(Dataset, request.user, target.dataset_id, Role.MANAGER)
