from typing import Any

from django.http import HttpResponseBase
from ninja import Query, Router, Schema
from pydantic import Field

from webapp.api.shapes import FILE, Input, JobOut, Page, Paging, oldest_first
from webapp.experiments.pages import open_dataset
from webapp.exports import services, views
from webapp.exports.formats import FORMATS
from webapp.exports.models import Export
from webapp.requests import Request

router = Router()


class NewExport(Input):
    format: str = Field(json_schema_extra={"enum": list(FORMATS)})


class ExportOut(Schema):
    id: int
    dataset_id: int
    format: str
    file_name: str
    size: int
    job: JobOut


@router.get("/datasets/{int:pk}/exports", response=Page[ExportOut])
def list_exports(request: Request, pk: int, paging: Query[Paging]) -> Any:
    return oldest_first(request, open_dataset(request, pk).exports.select_related("job"), paging)


@router.post("/datasets/{int:pk}/exports", response=ExportOut)
def start_export(request: Request, pk: int, body: NewExport) -> Export:
    """When its job is done, it replaces the last export of its format."""
    return services.start_export(open_dataset(request, pk), body.format, request.user)


@router.get("/exports/{int:pk}/file", openapi_extra=FILE)
def download_export(request: Request, pk: int) -> HttpResponseBase:
    return views.export_file(request, pk)
