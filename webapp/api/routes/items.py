from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from ninja import Query, Router
from pydantic import BaseModel, Field

from core.errors import GlintError
from webapp.api.shapes import CURSOR, FILE, Page, Size, page
from webapp.datasets import views
from webapp.datasets.models import Dataset, Item
from webapp.labels.filters import Criteria, ItemFilter
from webapp.labels.sight import blind_name, visible_labels
from webapp.projects.access import fetch
from webapp.requests import Request

router = Router()
HIDDEN_IF_BLIND = {
    "label_source": "",
    "predicted": "",
    "score": None,
    "uncertainty": None,
    "flags": "",
}


class ItemQuery(Criteria):
    size: Size = 100
    after: str = Field("", description=CURSOR)


class ItemOut(BaseModel):
    id: int
    dataset_id: int
    name: str
    label: str = Field(description='"" for none, or `disputed`. If blind, your own.')
    label_source: str
    predicted: str
    score: float | None = Field(description="Higher is more likely positive.")
    uncertainty: float | None
    flags: str
    group_id: int | None = Field(description="Its slide or article.")
    original_id: int | None = Field(description="The field or file that it was taken from.")
    box: list[int] | None = Field(description="x0, y0, x1, y1 in its field.")
    width: int
    height: int
    caption: str
    number: str
    page: int | None
    archived: bool


@router.get("/datasets/{int:pk}/items", response=Page[ItemOut])
def list_items(request: Request, pk: int, query: Query[ItemQuery]) -> Any:
    """The items that meet all the filters, which are those of the gallery."""
    dataset = fetch(Dataset, request.user, pk)
    if unknown := request.GET.keys() - ItemQuery.model_fields.keys():
        raise GlintError(f"There is no filter {min(unknown)!r}.")
    found = ItemFilter(dataset, request.user, request.GET).page(query.size, query.after)
    return page(request, _as_seen(dataset, request.user, found.ids), found.after)


@router.get("/items/{int:pk}", response=ItemOut)
def get_item(request: Request, pk: int) -> Any:
    return _as_seen(fetch(Item, request.user, pk).dataset, request.user, [pk])[0]


@router.get("/items/{int:pk}/file", openapi_extra=FILE)
def download_item(request: Request, pk: int) -> HttpResponseBase:
    """The image as it was imported."""
    return views.item_file(request, pk)


@router.get("/items/{int:pk}/picture", openapi_extra=FILE)
def download_picture(request: Request, pk: int) -> HttpResponseBase:
    """A copy for display."""
    return views.item_picture(request, pk)


def _as_seen(dataset: Dataset, user: User, ids: Sequence[int]) -> list[dict[str, Any]]:
    rows = {row["id"]: row for row in Item.objects.filter(pk__in=ids).values(*ItemOut.model_fields)}
    if dataset.blinds(user):
        for pk, label in visible_labels(dataset, user, list(rows)).items():
            rows[pk] |= HIDDEN_IF_BLIND | {"label": label, "name": blind_name(dataset, pk)}
    return [rows[pk] for pk in ids if pk in rows]
