"""What the routes' requests and answers share."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from webapp.accounts.links import full_link
from webapp.jobs.models import Job, Status

T = TypeVar("T")
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00]*$"),
]
Username = Annotated[str | None, BeforeValidator(lambda user: user and str(user))]
Size = Annotated[int, Field(ge=1, le=1000, description="The most results on a page.")]
CURSOR = "Set by the `next` link."
FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {}}}}}


class Input(BaseModel):
    """A misspelt field is refused, as ignoring it would do something that nobody asked for."""

    model_config = ConfigDict(extra="forbid")


class Paging(BaseModel):
    size: Size = 100
    after: int = Field(0, ge=0, lt=2**62, description=CURSOR)


class Page(BaseModel, Generic[T]):
    model_config = ConfigDict(from_attributes=True)

    results: list[T]
    next: str | None = Field(description="The address of the next page.")


def page(request: HttpRequest, results: Sequence[Any], after: object) -> dict[str, Any]:
    """`after` is where the next page starts, or empty on the last."""
    query = request.GET.copy()
    query["after"] = str(after)
    link = full_link(request, f"{request.path}?{query.urlencode()}") if after else None
    return {"results": results, "next": link}


def oldest_first(request: HttpRequest, rows: QuerySet, paging: Paging) -> dict[str, Any]:
    found = list(rows.filter(pk__gt=paging.after).order_by("pk")[: paging.size + 1])
    shown = found[: paging.size]
    return page(request, shown, shown[-1].pk if len(found) > paging.size else None)


class JobOut(Schema):
    id: int
    dataset_id: int
    kind: str
    title: str
    status: Status
    active: bool = Field(description="Waiting or running.")
    progress: float = Field(description="From 0 to 1.")
    error: str
    created: datetime
    finished: datetime | None

    @staticmethod
    def resolve_error(job: Job, context: Any) -> str:
        return job.error_for(context["request"].user)
