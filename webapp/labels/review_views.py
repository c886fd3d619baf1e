"""The queues, disagreements and agreement."""

from typing import Any

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.datasets.items import cards
from webapp.datasets.models import DISPUTED, Dataset, Item
from webapp.jobs.services import unfinished
from webapp.keyset import Page
from webapp.labels import agreement, grid, likeness, queues
from webapp.labels.filters import NO_LABEL, ItemFilter
from webapp.labels.models import Likeness
from webapp.projects.access import Role, fetch, fetch_in_sight
from webapp.requests import Request, whole_number


def _review(request: Request, name: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"labels/{name}.html", context | {"section": "queue-uncertain"})


def uncertain(request: Request, pk: int) -> HttpResponse:
    dataset = fetch_in_sight(Dataset, request.user, pk)
    chosen = ItemFilter(dataset, request.user, {"label": NO_LABEL, "sort": "uncertain"})
    page = grid.requested_page(request, chosen)
    scored = [card for card in cards(dataset, page.ids) if card.predicted]
    if len(scored) < len(page.ids):
        page = page._replace(after="")
    context = grid.context(request, chosen, page, scored) | {
        "unlabelled": dataset.counts.get("", 0),
        "has_model": dataset.project.model_versions.filter(
            kind=dataset.kind, archived=False
        ).exists(),
        "page_only": True,
    }
    return _review(request, "uncertain", context)


def mislabelled(request: Request, pk: int) -> HttpResponse:
    dataset = fetch_in_sight(Dataset, request.user, pk)
    size, start = grid.page_size(request), whole_number(request.GET, "after", 0)
    result = queues.latest_result(dataset)
    page, shown = queues.mislabelled(result, size, start) if result else (Page([]), [])
    context = grid.context(request, ItemFilter(dataset, request.user, {}), page, shown)
    return _review(
        request, "mislabelled", context | grid.RANKED | {"result": result, "can_accept": False}
    )


def disagreements(request: Request, pk: int) -> HttpResponse:
    dataset = fetch_in_sight(Dataset, request.user, pk)
    chosen = ItemFilter(dataset, request.user, {"label": DISPUTED})
    page = grid.requested_page(request, chosen)
    context = grid.context(request, chosen, page, queues.cards_with_opinions(dataset, page.ids))
    return _review(request, "disagreements", context | {"can_accept": False})


def agreement_of_pairs(request: Request, pk: int) -> HttpResponse:
    dataset = fetch_in_sight(Dataset, request.user, pk)
    context = {"project": dataset.project, "dataset": dataset, "most": agreement.MOST_ITEMS}
    return _review(request, "agreement", context | {"pairs": agreement.pairs(dataset)})


def similar(request: Request, pk: int) -> HttpResponse:
    item = fetch(Item, request.user, pk)
    dataset = item.dataset
    chosen = ItemFilter(dataset, request.user, {"label": request.GET.get("label")})
    size, start = grid.page_size(request), whole_number(request.GET, "after", 0)
    measured = Likeness.objects.filter(dataset=dataset).select_related("dataset").first()
    ranking = likeness.nearest(measured, pk) if measured else None
    newest = dataset.live_items.aggregate(id=Max("pk"))["id"] or 0

    def matching(ids: list[int]) -> set[int]:
        return set(chosen.items.filter(pk__in=ids).values_list("pk", flat=True))

    page = Page([]) if ranking is None else queues.ranked_page(ranking, matching, size, start)
    first, *others = cards(dataset, [pk, *page.ids])
    shown = [first._replace(note="the one you chose"), *others]
    context = (
        grid.context(request, chosen, page, shown)
        | grid.RANKED
        | {
            "section": "gallery",
            "item": item,
            "measured": ranking is not None,
            "outdated": measured and measured.last_item < newest,
            "job": unfinished(dataset, likeness.JOB_KIND),
        }
    )
    return render(request, "labels/similar.html", context)


@require_POST
def measure_likeness(request: Request, pk: int) -> HttpResponse:
    item = fetch(Item, request.user, pk, Role.LABELLER)
    likeness.start_measuring(item.dataset, request.user)
    return redirect("item-similar", pk)
