"""The Articles and Panels tabs, and the splitter's experiments."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webapp import responses
from webapp.datasets.items import cards
from webapp.datasets.models import Dataset, Item, Original
from webapp.jobs.services import unfinished
from webapp.panels import services
from webapp.panels.gallery import page_of_panels
from webapp.panels.models import Trial
from webapp.projects.access import Role, fetch, fetch_in_sight
from webapp.requests import Request, whole_number

ARTICLES_PER_PAGE = 50
CASES_PER_PAGE = 24


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)


def articles(request: Request, pk: int) -> HttpResponse:
    dataset = _figure_dataset(request, pk)
    rows = dataset.groups.prefetch_related("originals")
    if start := whole_number(request.GET, "start", 0):
        rows = rows.filter(name__gte=get_object_or_404(dataset.groups, pk=start).name)
    groups = list(rows[: ARTICLES_PER_PAGE + 1])
    items = Item.objects.filter(group__in=groups, archived=False)
    counts = dict(items.values_list("group").annotate(Count("pk")))
    context = {
        "rows": [(group, counts.get(group.pk, 0)) for group in groups[:ARTICLES_PER_PAGE]],
        "following": groups[-1].pk if groups[ARTICLES_PER_PAGE:] else None,
    }
    return _page(request, dataset, "articles", context)


def article_file(request: Request, pk: int) -> FileResponse:
    original = fetch(Original, request.user, pk)
    if original.dataset.kind != Dataset.Kind.FIGURES:
        raise Http404
    return responses.download(original.dataset.file_path(original.file), original.name)


def panels(request: Request, pk: int) -> HttpResponse:
    dataset = _figure_dataset(request, pk)
    dataset.require_sight(request.user)
    form = SearchForm(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    after, before = request.GET.get("after", ""), request.GET.get("before", "")
    page, shown = page_of_panels(dataset, query.split(), after, before)
    context = {
        "page": page,
        "cards": shown,
        "query": query,
        "invalid": not form.is_valid(),
        "job": unfinished(dataset, "prediction", "splitting"),
    }
    return _page(request, dataset, "gallery", context)


@require_POST
def split(request: Request, pk: int) -> HttpResponse:
    services.start_splitting(_figure_dataset(request, pk, Role.MANAGER), request.user)
    return redirect("panels", pk)


def trials(request: Request, pk: int) -> HttpResponse:
    dataset = _figure_dataset(request, pk)
    dataset.require_sight(request.user)
    rows = dataset.panel_trials.select_related("job", "version")
    context = {
        "page": Paginator(rows, 25).get_page(request.GET.get("page")),
        "has_truth": services.true_figures(dataset).exists(),
        "section": "panels",
    }
    return _page(request, dataset, "trials", context)


@require_POST
def new_trial(request: Request, pk: int) -> HttpResponse:
    return redirect(services.start_trial(_figure_dataset(request, pk, Role.MANAGER), request.user))


def trial(request: Request, pk: int) -> HttpResponse:
    trial = fetch_in_sight(Trial, request.user, pk)
    if request.GET.get("format") == "csv":
        header = ["file", "truth", "found", "true", "imageclef", "iou_0.75"]
        rows = trial.cases.values_list("item__name", "origin", "found", "true", "imageclef", "iou")
        counted = ([*row[:2], len(row[2]), len(row[3]), *row[4:]] for row in rows.iterator(5000))
        return responses.csv_download(f"splitter-{trial.pk}", header, counted)
    paginator = Paginator(trial.cases.select_related("item"), CASES_PER_PAGE)
    paginator.count = sum(row["figures"] for row in trial.summary)
    page = paginator.get_page(request.GET.get("page"))
    pictures = {c.id: c.picture for c in cards(trial.dataset, [case.item_id for case in page])}
    context = {
        "trial": trial,
        "page": page,
        "cases": [(case, pictures[case.item_id]) for case in page],
        "section": "panels",
    }
    return _page(request, trial.dataset, "trial", context)


def _figure_dataset(request: Request, pk: int, role: Role = Role.VIEWER) -> Dataset:
    dataset = fetch(Dataset, request.user, pk, role)
    if dataset.kind != Dataset.Kind.FIGURES:
        raise Http404
    return dataset


def _page(request: Request, dataset: Dataset, name: str, context: dict) -> HttpResponse:
    context |= {"project": dataset.project, "dataset": dataset}
    return render(request, f"panels/{name}.html", context)
