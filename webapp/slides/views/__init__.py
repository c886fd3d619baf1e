from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from webapp.datasets.models import Dataset, Original
from webapp.requests import Request


def dark_field(dataset: Dataset) -> Dataset:
    """Groups and originals are also articles and PDFs, which have pages of their own."""
    if dataset.kind != Dataset.Kind.OBJECTS:
        raise Http404
    return dataset


def field_name(request: Request, field: Original) -> str:
    """A blind labeller gets no file name: its folders may tell the slide's status."""
    return f"Field {field.pk}" if field.dataset.blinds(request.user) else field.name


def page(request: Request, template: str, dataset: Dataset, **context: Any) -> HttpResponse:
    shared = {"project": dataset.project, "dataset": dataset, "section": "slides"}
    shared["blind"] = dataset.blinds(request.user)
    return render(request, f"slides/{template}.html", shared | context)
