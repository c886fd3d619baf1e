"""The field viewer."""

from typing import Any

from django.db.models import Q
from django.http import FileResponse, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.errors import GlintError
from webapp import responses
from webapp.datasets.models import Item, Original
from webapp.labels.services import set_label
from webapp.labels.sight import visible_labels
from webapp.projects.access import Role, fetch
from webapp.requests import Request, whole_number
from webapp.slides import objects
from webapp.slides.views import dark_field, field_name, page

# Larger fields are shown reduced. Their boxes stay in the field's own pixels.
DISPLAY_SIDE = 6000


def _field(request: Request, pk: int, role: Role = Role.VIEWER) -> Original:
    field = fetch(Original, request.user, pk, role)
    dark_field(field.dataset)
    return field


def viewer(request: Request, pk: int) -> HttpResponse:
    field = _field(request, pk)
    siblings = Original.objects.filter(group=field.group_id).order_by("name", "pk")
    earlier = Q(name__lt=field.name) | Q(name=field.name, pk__lt=field.pk)
    return page(
        request,
        "field",
        field.dataset,
        field=field,
        name=field_name(request, field),
        boxes=_boxes(request, field),
        previous=siblings.filter(earlier).last(),
        next=siblings.exclude(earlier).exclude(pk=field.pk).first(),
    )


def picture(request: Request, pk: int) -> HttpResponse:
    field = _field(request, pk)
    image = field.dataset.read_image(field.file)
    return responses.picture(image, DISPLAY_SIDE, stretch="brighten" in request.GET)


def file(request: Request, pk: int) -> FileResponse:
    field = _field(request, pk)
    field.dataset.require_sight(request.user)
    return responses.download(field.dataset.file_path(field.file), field.name)


@require_POST
def add(request: Request, pk: int) -> HttpResponse:
    field = _field(request, pk, Role.LABELLER)
    if not (request.POST.get("x") and request.POST.get("y")):
        raise GlintError("Give the object's x and y.")
    x, y = (whole_number(request.POST, name, 0) for name in "xy")
    item = objects.add_object(field, x, y, request.user)
    return JsonResponse(_boxes(request, field, pk=item.pk)[0])


@require_POST
def label(request: Request, pk: int) -> HttpResponse:
    field = _field(request, pk, Role.LABELLER)
    item_id = whole_number(request.POST, "item", 0)
    if not field.items.filter(pk=item_id, archived=False).exists():
        raise GlintError("This field no longer has that object. Reload the page.")
    set_label(field.dataset, [item_id], request.POST.get("label", ""), request.user)
    return JsonResponse(_boxes(request, field, pk=item_id)[0])


def _boxes(request: Request, field: Original, **only: int) -> list[dict[str, Any]]:
    """From top to bottom. Under blinding they hold the user's own labels, and no predictions."""
    items = Item.objects.filter(original=field, archived=False, **only)
    blind = field.dataset.blinds(request.user)
    seen = () if blind else ("predicted", "score", "flags")
    boxes = sorted(
        items.values("id", "box", "kept__added_by", *seen), key=lambda b: b["box"][1::-1]
    )
    labels = visible_labels(field.dataset, request.user, [box["id"] for box in boxes])
    for box in boxes:
        box["added"] = bool(box.pop("kept__added_by"))
        box["url"] = reverse("item", args=[box["id"]])
        box["label"] = labels[box["id"]]
    return boxes
