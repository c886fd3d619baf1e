from typing import Any

from ninja import Query, Router, Schema
from pydantic import Field

from webapp.api.shapes import Page, Paging, page
from webapp.experiments.pages import open_dataset
from webapp.panels.editor_views import figure_in_sight
from webapp.panels.models import Origin, Panel
from webapp.requests import Request

router = Router()


class PanelOut(Schema):
    item_id: int
    position: int = Field(description="From 1, in reading order.")
    box: list[int] = Field(description="x0, y0, x1, y1 in pixels; x1 and y1 are exclusive.")
    letter: str
    caption: str
    origin: Origin = Field(validation_alias="item.split.origin")


@router.get("/datasets/{int:pk}/panels", response=Page[PanelOut])
def list_panels(request: Request, pk: int, paging: Query[Paging]) -> Any:
    """`size` counts figures here, so that a page never ends in the middle of one."""
    splits = open_dataset(request, pk).splits.filter(item__gt=paging.after).order_by("item_id")
    ids = list(splits.values_list("item_id", flat=True)[: paging.size + 1])
    shown = ids[: paging.size]
    panels = [panel for panel in _panels(shown) if not panel.item.archived]
    return page(request, panels, shown[-1] if ids[paging.size :] else None)


@router.get("/items/{int:pk}/panels", response=Page[PanelOut])
def list_figure_panels(request: Request, pk: int) -> Any:
    return page(request, _panels([figure_in_sight(request, pk).pk]), None)


def _panels(item_ids: list[int]) -> list[Panel]:
    rows = Panel.objects.filter(item__in=item_ids).select_related("item__split")
    return list(rows.order_by("item_id", "position"))
