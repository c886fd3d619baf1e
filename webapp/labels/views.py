from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from core.errors import GlintError
from webapp.datasets.items import cards
from webapp.datasets.models import Dataset, Item
from webapp.labels import changes, grid
from webapp.labels.current import OPINION_SOURCES
from webapp.labels.filters import ItemFilter
from webapp.labels.models import LabelEvent, Source
from webapp.labels.sight import blind_name, visible_labels, visible_standing
from webapp.projects.access import Role, fetch
from webapp.requests import Request

HISTORY_LENGTH = 200


def gallery(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk)
    chosen = ItemFilter(dataset, request.user, request.GET)
    page = grid.requested_page(request, chosen)
    shown = cards(dataset, page.ids)
    context = grid.context(request, chosen, page, shown) | grid.menus(chosen, shown)
    return render(request, "labels/gallery.html", context)


def count(request: Request, pk: int) -> JsonResponse:
    """How many items match. Only asked for when someone selects them all."""
    chosen = ItemFilter(fetch(Dataset, request.user, pk), request.user, request.GET)
    return JsonResponse({"count": chosen.known_count or chosen.items.count()})


@require_POST
def change(request: Request, pk: int) -> JsonResponse:
    dataset = fetch(Dataset, request.user, pk, Role.LABELLER)
    try:
        asked = changes.Change.model_validate_json(request.body)
    except ValidationError as error:
        fault = error.errors()[0]
        raise GlintError(": ".join([*map(str, fault["loc"]), fault["msg"]])) from None
    outcome = changes.apply(dataset, request.user, asked)
    seen = visible_standing(dataset, request.user, asked.items)
    answer = {
        "count": outcome.count,
        "job": outcome.job and outcome.job.get_absolute_url(),
        "labels": {pk: label for pk, (label, _) in seen.items()},
        "accepted": [pk for pk, (_, source) in seen.items() if source == Source.MODEL],
        "counts": {} if dataset.blinds(request.user) else dataset.counts,
    }
    return JsonResponse(answer)


def item(request: Request, pk: int) -> HttpResponse:
    item = fetch(Item, request.user, pk)
    dataset, blind = item.dataset, item.dataset.blinds(request.user)
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "section": "gallery",
        "item": item,
        "blind": blind,
        "events": _history(item, request.user if blind else None),
    }
    if request.htmx.target == "history":
        return render(request, "labels/_history.html", context)
    context |= {
        "name": blind_name(dataset, pk) if blind else item.name,
        # The panels are drawn on the picture, which then needs no place of its own.
        "with_panels": dataset.kind == Dataset.Kind.FIGURES and not blind,
        "label": visible_labels(dataset, request.user, [pk])[pk],
        "prediction": item.predictions.select_related("run__version").order_by("pk").last(),
    }
    return render(request, "labels/item.html", context)


def _history(item: Item, only_by: User | None) -> QuerySet[LabelEvent]:
    events = item.events.select_related("action__author", "action__version").order_by("-pk")
    if only_by:
        events = events.filter(action__author=only_by, action__source__in=OPINION_SOURCES)
    return events[:HISTORY_LENGTH]


def group_names(request: Request, pk: int) -> HttpResponse:
    """Suggestions for the filter, as a dataset can have too many slides or articles for a menu."""
    chosen = ItemFilter(fetch(Dataset, request.user, pk), request.user, request.GET)
    groups = chosen.dataset.groups.filter(name__icontains=chosen.criteria.group_name)
    return render(
        request, "labels/_group_names.html", {"groups": groups.only("name", "dataset")[:50]}
    )
