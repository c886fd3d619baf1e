from datetime import datetime
from typing import Any

from ninja import Query, Router, Schema
from pydantic import Field

from webapp.api.shapes import JobOut, Page, Paging, oldest_first
from webapp.jobs import services
from webapp.jobs.models import Job, Status
from webapp.jobs.views import controlled
from webapp.projects.access import fetch
from webapp.projects.models import Project
from webapp.requests import Request

router = Router()


class JobDetail(JobOut):
    stage_title: str
    seconds_left: int | None = Field(description="In this stage.")
    lacks_worker: bool = Field(description="No worker is running to take it.")


class LogLineOut(Schema):
    time: datetime
    text: str


@router.get("/projects/{int:pk}/jobs", response=Page[JobOut])
def list_jobs(
    request: Request, pk: int, paging: Query[Paging], status: Status | None = None
) -> Any:
    jobs = fetch(Project, request.user, pk).jobs.select_related("dataset")
    return oldest_first(request, jobs.filter(status=status) if status else jobs, paging)


@router.get("/jobs/{int:pk}", response=JobDetail)
def get_job(request: Request, pk: int) -> Job:
    return fetch(Job, request.user, pk)


@router.get("/jobs/{int:pk}/log", response=Page[LogLineOut])
def list_log(request: Request, pk: int, paging: Query[Paging]) -> Any:
    job = fetch(Job, request.user, pk)
    job.dataset.require_sight(request.user)
    return oldest_first(request, job.log_lines.all(), paging)


@router.post("/jobs/{int:pk}/cancel", response=JobDetail)
def cancel_job(request: Request, pk: int) -> Job:
    """For its author, or a manager."""
    services.cancel(controlled(request, pk))
    return get_job(request, pk)


@router.post("/jobs/{int:pk}/retry", response=JobDetail)
def retry_job(request: Request, pk: int) -> Job:
    """Go on from where it failed or was cancelled. For its author, or a manager."""
    services.retry(controlled(request, pk))
    return get_job(request, pk)
