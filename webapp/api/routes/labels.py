from datetime import datetime
from typing import Any, Self
from uuid import uuid4

from ninja import Query, Router, Schema
from pydantic import Field, model_validator

from core.labels import parse_label
from webapp.api.shapes import Input, JobOut, Page, Paging, Username, oldest_first
from webapp.datasets.models import Dataset, Item
from webapp.labels import changes, services
from webapp.labels.current import OPINION_SOURCES
from webapp.labels.models import Source
from webapp.labels.sight import visible_labels
from webapp.projects.access import Role, fetch
from webapp.requests import Request

router = Router()


class Label(Input):
    label: str = Field(max_length=100, description='"" withdraws your own.')


class BulkChange(changes.Change, Input):
    """Name `items`, or the filters of the item list as `matching`. A change that is sent twice
    under one `key` counts once, and the verb `undo` takes back the change with that key."""

    key: str = Field(default_factory=lambda: uuid4().hex, pattern=r"^[0-9A-Za-z-]{8,64}$")

    @model_validator(mode="after")
    def says_what_to_do(self) -> Self:
        given = self.model_fields_set
        if self.verb == "undo":
            if "key" not in given:
                raise ValueError("Give the key of the change to undo")
        elif ("items" in given) == (self.matching is not None):
            raise ValueError("Give either items or matching")
        elif self.verb == "label" and "label" not in given:
            raise ValueError("Give a label")
        return self


class ChangeOut(Schema):
    key: str
    count: int = Field(description="Items changed so far.")
    job: JobOut | None = Field(description=f"Set for more than {changes.AT_ONCE} items.")


class EventOut(Schema):
    label: str = Field(validation_alias="action.label")
    source: Source = Field(validation_alias="action.source")
    author: Username = Field(validation_alias="action.author")
    model_id: int | None = Field(validation_alias="action.version_id")
    created: datetime = Field(validation_alias="action.created")
    undone: datetime | None = Field(validation_alias="action.undone")


@router.put("/items/{int:pk}/label", response=Label)
def set_label(request: Request, pk: int, body: Label) -> Any:
    """Answers with the item's label, which is `disputed` if someone else gave another."""
    dataset = fetch(Item, request.user, pk, Role.LABELLER).dataset
    services.set_label(dataset, [pk], _spelt(dataset, body.label), request.user)
    return {"label": visible_labels(dataset, request.user, [pk])[pk]}


@router.post("/datasets/{int:pk}/labels", response=ChangeOut)
def change_many(request: Request, pk: int, body: BulkChange) -> Any:
    """Label, accept predictions, archive, restore or undo."""
    dataset = fetch(Dataset, request.user, pk, Role.LABELLER)
    body.label = _spelt(dataset, body.label)
    return {"key": body.key} | changes.apply(dataset, request.user, body)._asdict()


@router.get("/items/{int:pk}/history", response=Page[EventOut])
def list_history(request: Request, pk: int, paging: Query[Paging]) -> Any:
    """Every label that the item was given, oldest first. If blind, only your own."""
    item = fetch(Item, request.user, pk)
    events = item.events.select_related("action__author")
    if item.dataset.blinds(request.user):
        events = events.filter(action__author=request.user, action__source__in=OPINION_SOURCES)
    return oldest_first(request, events, paging)


def _spelt(dataset: Dataset, label: str) -> str:
    return label and (parse_label(label, dataset.kind) or label)
