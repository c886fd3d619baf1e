import secrets
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.metrics import CELLS
from glint import evaluation
from webapp.datasets.models import Dataset
from webapp.experiments import charts, services
from webapp.experiments.forms import ExperimentForm, RowForm
from webapp.experiments.models import Experiment, Result
from webapp.experiments.review import Review, describe_point
from webapp.projects.access import Role, fetch
from webapp.requests import Request, posted, whole_number

CASES_PER_PAGE = 60


def experiments(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk)
    rows = dataset.experiments.filter(archived=False).select_related("job", "author")
    page = Paginator(rows.prefetch_related("results"), 50).get_page(request.GET.get("page"))
    return render(request, "experiments/list.html", _context(dataset, page=page))


def new(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    form = ExperimentForm(dataset, posted(request))
    if form.is_valid():
        rows = [row.row for row in form.rows]
        protocol = evaluation.Protocol.parse(form.protocol.cleaned_data)
        return redirect(
            services.start_experiment(dataset, rows, protocol, request.user, **form.cleaned_data)
        )
    return render(request, "experiments/new.html", _context(dataset, form=form))


def method_row(request: Request, pk: int) -> HttpResponse:
    """One more row for the form, or a row again after its method was changed."""
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    key = whole_number(request.GET, "key", secrets.randbelow(10**9))
    row = RowForm(dataset, key, request.GET.get(f"method{key}", ""))
    return render(request, "experiments/_row.html", {"dataset": dataset, "row": row})


@require_POST
def table_one(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    rows, protocol = evaluation.table_one_rows(), evaluation.table_one_protocol()
    return redirect(services.start_experiment(dataset, rows, protocol, request.user, "Table I"))


def experiment(request: Request, pk: int) -> HttpResponse:
    """The page, or just its review part when another point or cell is chosen."""
    experiment = fetch(Experiment, request.user, pk)
    results = experiment.results.all()
    context = _context(experiment.dataset, experiment=experiment, results=results)
    if experiment.done:
        chosen = whole_number(request.GET, "result", 0) or results[0].pk
        context |= _review(request, get_object_or_404(results, pk=chosen))
    fragment = request.htmx and not request.htmx.history_restore_request and experiment.done
    return render(request, f"experiments/{'_review' if fragment else 'detail'}.html", context)


def roc(request: Request, pk: int) -> HttpResponse:
    return charts.roc(fetch(Result, request.user, pk)).respond(request)


def _review(request: Request, result: Result) -> dict[str, Any]:
    review = Review(result, whole_number(request.GET, "point", result.own_point))
    cell = request.GET.get("cell", "")
    if cell not in CELLS:
        cell = max(("fn", "fp"), key=lambda key: review.cells[key].items)
    cases = review.cases(cell)
    page = Paginator(range(len(cases)), CASES_PER_PAGE).get_page(request.GET.get("page"))
    return {
        "result": result,
        "review": review,
        "points": [describe_point(point) for point in result.points],
        "cell": review.cells[cell],
        "page": page,
        "cards": review.case_cards(cell, cases[list(page)]),
    }


def _context(dataset: Dataset, **more: Any) -> dict[str, Any]:
    return {"project": dataset.project, "dataset": dataset, "section": "experiments", **more}
