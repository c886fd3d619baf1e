from datetime import datetime
from typing import Any

from django.http import HttpResponseBase
from ninja import Query, Router, Schema
from pydantic import Field

from webapp.api.shapes import FILE, JobOut, Page, Paging, oldest_first
from webapp.experiments.pages import open_dataset
from webapp.requests import Request
from webapp.slides.models import Report
from webapp.slides.views import reports

router = Router()


class ReportOut(Schema):
    id: int
    dataset_id: int
    model_id: int | None = Field(validation_alias="version_id")
    model_name: str
    job: JobOut
    settings: dict[str, Any]
    counts: dict[str, int] = Field(description="Slides by result.")
    statements: list[str] = Field(description="What must be said wherever the results are shown.")
    created: datetime

    @staticmethod
    def resolve_statements(report: Report) -> list[str]:
        return reports.statements(report)


class VerdictOut(Schema):
    group_id: int | None = Field(validation_alias="slide_id")
    row: dict[str, Any] = Field(description="The columns of the CSV.")


@router.get("/datasets/{int:pk}/slide-results", response=Page[ReportOut])
def list_slide_results(request: Request, pk: int, paging: Query[Paging]) -> Any:
    rows = open_dataset(request, pk).slide_reports.select_related("job")
    return oldest_first(request, rows, paging)


@router.get("/slide-results/{int:pk}/slides", response=Page[VerdictOut])
def list_slide_verdicts(request: Request, pk: int, paging: Query[Paging]) -> Any:
    return oldest_first(request, reports.open_report(request, pk).verdicts.all(), paging)


@router.get("/slide-results/{int:pk}/csv", openapi_extra=FILE)
def download_slide_results(request: Request, pk: int) -> HttpResponseBase:
    return reports.table(request, pk)
