"""See why: the paper's figures for a dataset, a model or one object."""

from typing import Any

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from core.errors import GlintError
from core.images import Image, preview
from core.samples import Samples
from detection.cascade import Cascade
from detection.explain import boundaries, view_object
from webapp.datasets.items import data_url
from webapp.datasets.models import Dataset, Item
from webapp.projects.access import fetch, fetch_in_sight
from webapp.registry.models import ModelVersion, Prediction
from webapp.requests import Request, whole_number
from webapp.slides import charts, evidence
from webapp.slides.views import dark_field, page

SHOWN_SIDE = 400


def _figure(request: Request) -> int:
    return whole_number(request.GET, "figure", 3)


def dataset_page(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch_in_sight(Dataset, request.user, pk))
    if not request.htmx:
        return page(request, "why", dataset, section="why")
    return _figures(request, evidence.of_dataset(dataset), reverse("why-chart", args=[pk]))


def dataset_chart(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch_in_sight(Dataset, request.user, pk))
    return charts.figure(_figure(request), evidence.of_dataset(dataset)).respond(request)


def _version(request: Request, pk: int) -> ModelVersion:
    version = fetch(ModelVersion, request.user, pk)
    if version.kind != Dataset.Kind.OBJECTS:
        raise Http404
    return version


def model_panel(request: Request, pk: int) -> HttpResponse:
    version = _version(request, pk)
    if version.snapshot and version.snapshot.dataset.blinds(request.user):
        return HttpResponse()
    url = reverse("model-why-chart", args=[pk])
    return _figures(request, evidence.of_version(version), url, version=version)


def model_chart(request: Request, pk: int) -> HttpResponse:
    version = _version(request, pk)
    if version.snapshot:
        version.snapshot.dataset.require_sight(request.user)
    return charts.figure(_figure(request), evidence.of_version(version)).respond(request)


def _figures(request: Request, seen: evidence.Evidence, url: str, **more: Any) -> HttpResponse:
    context = {"evidence": seen, "url": url, "per_class": evidence.PER_CLASS}
    return render(request, "slides/_figures.html", context | more)


def _object(request: Request, pk: int) -> tuple[Item, Prediction | None, evidence.Evidence]:
    item = fetch(Item, request.user, pk)
    dark_field(item.dataset).require_sight(request.user)
    # An object that was cut afresh has lost its prediction.
    predictions = item.predictions.select_related("run__version").order_by("pk")
    latest = predictions.last() if item.predicted else None
    return item, latest, evidence.of_dataset(item.dataset, latest.run.version if latest else None)


def item_panel(request: Request, pk: int) -> HttpResponse:
    item, prediction, seen = _object(request, pk)
    url = reverse("item-why-chart", args=[pk])
    context = {"item": item, "prediction": prediction, "evidence": seen, "url": url}
    try:
        context |= _steps(item.read_image(), seen.cascade)
    except GlintError as error:
        context["problem"] = str(error)
    return render(request, "slides/_object.html", context)


def item_chart(request: Request, pk: int) -> HttpResponse:
    item, _, seen = _object(request, pk)
    one = view_object(item.read_image(), seen.cascade)
    return charts.figure(_figure(request), seen, one).respond(request)


def _steps(image: Image, cascade: Cascade) -> dict[str, Any]:
    view = view_object(image, cascade)
    steps: dict[str, Any] = {
        "view": view,
        "thumbnail": data_url(*preview(image, SHOWN_SIDE, stretch=True)),
        "mask": data_url(*preview(Image(view.mask.astype(np.uint8) * 255), SHOWN_SIDE)),
    }
    if view.polar is not None:
        polar = Image(view.polar.astype(np.float32), 1)
        steps["polar"] = data_url(*preview(polar, SHOWN_SIDE, stretch=True))
    if limits := boundaries(cascade):
        details = cascade.details(Samples([cascade.extractor(image)], [""]))
        steps |= {"limits": limits, "stages": {name: own[0] for name, own in details.items()}}
    return steps
