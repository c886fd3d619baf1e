from datetime import datetime
from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from pydantic import Field

from core.labels import Kind
from glint.evaluation import Protocol, Row
from glint.methods import METHODS, method_type
from webapp.api.shapes import (
    FILE,
    Input,
    JobOut,
    Name,
    Page,
    Paging,
    Username,
    oldest_first,
    page,
)
from webapp.experiments import services, views
from webapp.experiments.models import Experiment, Result
from webapp.experiments.pages import open_dataset, open_experiment, open_result
from webapp.experiments.review import Review
from webapp.labels.filters import Id
from webapp.projects.access import Role
from webapp.requests import Request

router = Router()


class MethodOut(Schema):
    name: str
    kind: Kind
    description: str
    settings: dict[str, Any] = Field(description="The JSON Schema of its settings.")


class MethodChoice(Input):
    method: str = Field(json_schema_extra={"enum": list(METHODS)})
    settings: dict[str, Any] = Field({}, description="See /api/methods. Others keep their default.")


class NewExperiment(Input):
    methods: list[MethodChoice]
    name: Name | None = None
    protocol: Protocol = Field(default_factory=Protocol)
    snapshot_id: Id | None = Field(None, description="Without one, the labels as they are now.")
    test_on_model_labels: bool = False


class ResultOut(Schema):
    id: int
    method: str
    title: str
    settings: dict[str, Any]
    summary: dict[str, Any] = Field(description="Held-out figures, once the job is done.")


class ExperimentOut(Schema):
    id: int
    dataset_id: int
    name: str
    notes: str
    job: JobOut
    snapshot_id: int | None
    model_id: int | None = Field(validation_alias="version_id", description="If it tests one.")
    protocol: dict[str, Any] = Field(validation_alias="settings")
    left_out: dict[str, Any]
    tested: dict[str, int]
    results: list[ResultOut]
    author: Username
    archived: bool
    created: datetime


class PointOut(Schema):
    point: int
    points: list[dict[str, Any]] = Field(description="The settings of each operating point.")
    rates: dict[str, dict[str, float | None]] = Field(description="Each with its 95% interval.")
    confusion: list[dict[str, Any]]


@router.get("/methods", response=Page[MethodOut])
def list_methods(request: Request) -> Any:
    methods = [
        listed._asdict()
        | {"name": name, "settings": method_type(name).settings_type.model_json_schema()}
        for name, listed in METHODS.items()
    ]
    return page(request, methods, None)


@router.get("/datasets/{int:pk}/experiments", response=Page[ExperimentOut])
def list_experiments(request: Request, pk: int, paging: Query[Paging]) -> Any:
    results = Prefetch("results", Result.objects.defer("points", "curve"))
    rows = open_dataset(request, pk).experiments.select_related("job", "author")
    return oldest_first(request, rows.prefetch_related(results), paging)


@router.post("/datasets/{int:pk}/experiments", response=ExperimentOut)
def start_experiment(request: Request, pk: int, body: NewExperiment) -> Experiment:
    """Score methods on the same held-out parts of the labelled items."""
    dataset = open_dataset(request, pk, Role.MANAGER)
    return services.start_experiment(
        dataset,
        [Row(choice.method, choice.settings) for choice in body.methods],
        body.protocol,
        request.user,
        body.name or "",
        get_object_or_404(dataset.snapshots, pk=body.snapshot_id) if body.snapshot_id else None,
        body.test_on_model_labels,
    )


@router.get("/experiments/{int:pk}", response=ExperimentOut)
def get_experiment(request: Request, pk: int) -> Experiment:
    return open_experiment(request, pk)


@router.get("/experiments/{int:pk}/report", openapi_extra=FILE)
def download_report(request: Request, pk: int) -> HttpResponseBase:
    """One self-contained HTML file."""
    return views.report(request, pk)


@router.get("/results/{int:pk}", response=PointOut)
def get_result(request: Request, pk: int, point: int | None = None) -> Any:
    """Rates and confusion matrix at an operating point; by default, the method's own."""
    review = review_at(open_result(request, pk), point)
    return {
        "point": review.point,
        "points": [entry["changes"] for entry in review.result.points],
        "rates": {name: estimate._asdict() for name, estimate in review.rates.items()},
        "confusion": [cell._asdict() for cell in review.cells.values()],
    }


def review_at(result: Result, point: int | None) -> Review:
    return Review(result, result.own_point if point is None else point)
