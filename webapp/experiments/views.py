"""Listing, starting and keeping experiments."""

import secrets

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, FloatField, Max, Prefetch
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from core.errors import GlintError
from glint.evaluation import Protocol
from webapp.experiments import services
from webapp.experiments.forms import ExperimentForm, NotesForm, RowForm
from webapp.experiments.models import Result
from webapp.experiments.pages import open_dataset, open_experiment, within
from webapp.experiments.report import render_report
from webapp.projects.access import Role
from webapp.requests import Request, posted, whole_number
from webapp.responses import attachment

# The list's columns: title, what it sorts by, and the order that a first click gives.
COLUMNS: dict[str, tuple[str, F | Lower, str]] = {
    "name": ("Name", Lower("name"), "name"),
    "status": ("Status", F("job__status"), "status"),
    "accuracy": ("Best accuracy", F("accuracy"), "-accuracy"),
    "auc": ("Best AUC", F("auc"), "-auc"),
    "author": ("By", Lower("author__username"), "author"),
    "started": ("Started", F("pk"), "-started"),
}


def experiments(request: Request, pk: int) -> HttpResponse:
    dataset = open_dataset(request, pk)
    archived, sort = "archived" in request.GET, request.GET.get("sort", "")
    if sort.removeprefix("-") not in COLUMNS:
        sort = "-started"
    key, down = sort.removeprefix("-"), sort.startswith("-")
    column = COLUMNS[key][1]
    best = {
        name: Max(Cast(KeyTextTransform(name, "results__summary"), FloatField()))
        for name in ("accuracy", "auc")
    }
    rows = (
        dataset.experiments.filter(archived=archived)
        .annotate(**best)
        .order_by((column.desc if down else column.asc)(nulls_last=True), "-pk")
        .select_related("job", "author", "version")
        .prefetch_related(Prefetch("results", Result.objects.only("experiment", "title")))
    )
    context = {
        "page": Paginator(rows, 50).get_page(request.GET.get("page")),
        "archived": archived,
        "any_archived": dataset.experiments.filter(archived=True).exists(),
        "columns": [
            (title, key if down else f"-{key}", "descending" if down else "ascending")
            if name == key
            else (title, first, "")
            for name, (title, _, first) in COLUMNS.items()
        ],
    }
    return render(request, "experiments/list.html", within(dataset) | context)


def new(request: Request, pk: int) -> HttpResponse:
    dataset = open_dataset(request, pk, Role.MANAGER)
    like = None
    if earlier := whole_number(request.GET, "like", 0):
        like = get_object_or_404(dataset.experiments, pk=earlier)
    form = ExperimentForm(dataset, posted(request), like)
    if form.is_valid():
        rows, protocol = form.chosen_rows(), Protocol.parse(form.protocol.cleaned_data)
        return redirect(
            services.start_experiment(dataset, rows, protocol, request.user, **form.cleaned_data)
        )
    return render(request, "experiments/new.html", within(dataset) | {"form": form, "like": like})


def method_row(request: Request, pk: int) -> HttpResponse:
    """One more row for the form, or a row again after its method was changed."""
    dataset = open_dataset(request, pk, Role.MANAGER)
    key = whole_number(request.GET, "key", secrets.randbelow(10**9))
    row = RowForm(dataset, key, request.GET.get(f"method{key}", ""))
    return render(request, "experiments/_row.html", {"dataset": dataset, "row": row})


@require_POST
def table_one(request: Request, pk: int) -> HttpResponse:
    dataset = open_dataset(request, pk, Role.MANAGER)
    by_article = request.POST.get("split") != "random"
    return redirect(services.start_table_one(dataset, by_article, request.user))


@require_POST
def notes(request: Request, pk: int) -> HttpResponse:
    experiment = open_experiment(request, pk, Role.MANAGER)
    form = NotesForm(request.POST)
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise GlintError(f"{field.capitalize()}: {errors[0]}")
    services.annotate(experiment, **form.cleaned_data)
    messages.success(request, "Saved.")
    return redirect(experiment)


@require_POST
def archive(request: Request, pk: int) -> HttpResponse:
    experiment = open_experiment(request, pk, Role.MANAGER)
    services.set_archived(experiment, "restore" not in request.POST)
    return redirect(experiment)


def report(request: Request, pk: int) -> HttpResponse:
    experiment = open_experiment(request, pk)
    name = f"experiment-{pk}-{slugify(experiment.name)[:60]}.html"
    return attachment(name, "text/html; charset=utf-8", render_report(experiment))
