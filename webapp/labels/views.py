from django.http import HttpResponse
from django.shortcuts import render

from webapp.datasets.items import cards
from webapp.datasets.models import Dataset, Item
from webapp.projects.access import fetch
from webapp.requests import Request, whole_number

PAGE_SIZE = 100


def gallery(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk)
    items = dataset.live_items.filter(pk__gt=whole_number(request.GET, "after", 0))
    ids = list(items.order_by("pk").values_list("pk", flat=True)[: PAGE_SIZE + 1])
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "cards": cards(dataset, ids[:PAGE_SIZE]),
        "after": ids[PAGE_SIZE - 1] if ids[PAGE_SIZE:] else None,
    }
    return render(request, "labels/gallery.html", context)


def item(request: Request, pk: int) -> HttpResponse:
    item = fetch(Item, request.user, pk)
    dataset = item.dataset
    context = {"project": dataset.project, "dataset": dataset, "item": item, "section": "gallery"}
    return render(request, "labels/item.html", context)
