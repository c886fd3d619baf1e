"""What static/glint/panel-editor.js asks for. Every answer is the figure's present state."""

from typing import Annotated, TypeVar

from django.http import JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, StrictInt, ValidationError

from core.errors import GlintError
from webapp.datasets.models import Dataset, Item
from webapp.panels import corrections
from webapp.panels.models import Revision, Split
from webapp.projects.access import Role, fetch_in_sight
from webapp.requests import Request

HISTORY_SHOWN = 200
Box = Annotated[list[StrictInt], Field(min_length=4, max_length=4)]
M = TypeVar("M", bound=BaseModel)


class Change(BaseModel):
    old: Box | None
    new: Box | None


class Seen(BaseModel):
    boxes: list[Box]


def state(request: Request, pk: int) -> JsonResponse:
    return _state(request, figure_in_sight(request, pk))


@require_POST
def change(request: Request, pk: int) -> JsonResponse:
    item = figure_in_sight(request, pk, Role.LABELLER)
    asked = _parse(request, Change)
    return _state(request, item, corrections.change_box(item, asked.old, asked.new, request.user))


@require_POST
def confirm(request: Request, pk: int) -> JsonResponse:
    item = figure_in_sight(request, pk, Role.LABELLER)
    notice = corrections.confirm(item, _parse(request, Seen).boxes, request.user)
    return _state(request, item, notice)


@require_POST
def restore(request: Request, pk: int) -> JsonResponse:
    revision = fetch_in_sight(Revision, request.user, pk, Role.LABELLER)
    corrections.restore(revision, request.user)
    return _state(request, revision.item)


def figure_in_sight(request: Request, pk: int, role: Role = Role.VIEWER) -> Item:
    """Panels and evidence give the verdict away, so blind labellers see neither."""
    item = fetch_in_sight(Item, request.user, pk, role)
    if item.dataset.kind != Dataset.Kind.FIGURES:
        raise GlintError("This is not a figure.")
    return item


def _parse(request: Request, shape: type[M]) -> M:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError:
        raise GlintError("A box is four whole numbers: x0, y0, x1, y1.") from None


def _state(request: Request, item: Item, notice: str = "") -> JsonResponse:
    panels = list(item.panels.order_by("position"))
    history = item.panel_revisions.select_related("author")
    revisions = list(history[:HISTORY_SHOWN])
    if len(revisions) == HISTORY_SHOWN:
        revisions += history.filter(pk__lt=revisions[-1].pk).reverse()[:1]
    context = {
        "item": item,
        "project": item.dataset.project,
        "panels": panels,
        "divided": len({panel.caption for panel in panels}) > 1,
        "split": Split.objects.filter(item=item).first(),
        "revisions": revisions,
    }
    return JsonResponse(
        {
            "panels": [{"box": p.box, "name": p.letter or str(p.position)} for p in panels],
            "details": render_to_string("panels/_details.html", context, request),
            "notice": notice,
        }
    )
