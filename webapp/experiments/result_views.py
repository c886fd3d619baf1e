"""One result: its operating points and cases, its slides or articles, and its learning curve."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.metrics import CELLS
from webapp.experiments import by_group, charts, services
from webapp.experiments.compare_views import comparison_page
from webapp.experiments.comparison import Comparison, settings_in_words
from webapp.experiments.models import LearningCurve, Result
from webapp.experiments.pages import about, open_experiment, open_result, review_of
from webapp.experiments.review import CASES_PER_PAGE, case_cards, describe_point
from webapp.projects.access import Role
from webapp.requests import Request, whole_number
from webapp.responses import csv_download

GROUPS_PER_PAGE = 100


def experiment(request: Request, pk: int) -> HttpResponse:
    experiment = open_experiment(request, pk)
    if not experiment.done:
        return render(request, "experiments/unfinished.html", about(experiment))
    comparison = Comparison(list(experiment.results.defer("points")))
    chosen = whole_number(request.GET, "result", 0)
    if comparison.with_paper and comparison.results[1:] and not chosen:
        return comparison_page(request, comparison)
    result = get_object_or_404(experiment.results, pk=chosen or comparison.results[0].pk)
    context = {
        "comparison": comparison,
        "settings": settings_in_words(result),
        "points": [describe_point(result, point) for point in range(len(result.points))],
    }
    return render(
        request, "experiments/detail.html", about(experiment) | _point(request, result) | context
    )


def point(request: Request, pk: int) -> HttpResponse:
    """The parts of the experiment's page that change with the point and cell."""
    return render(request, "experiments/_point.html", _point(request, open_result(request, pk)))


def _point(request: Request, result: Result) -> dict[str, Any]:
    review, cell = review_of(request, result), request.GET.get("cell", "")
    if cell not in CELLS:
        cell = max(("fn", "fp"), key=lambda key: review.cells[key].items)
    paginator = Paginator(range(review.cells[cell].cases), CASES_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    cards = case_cards(review.dataset, review.cases(cell, (page.number - 1) * CASES_PER_PAGE))
    return {
        "project": review.dataset.project,
        "dataset": review.dataset,
        "result": result,
        "review": review,
        "cell": review.cells[cell],
        "page": page,
        "cards": cards,
        "purged": len(page) - len(cards),
    }


def roc(request: Request, pk: int) -> HttpResponse:
    return charts.roc(open_result(request, pk)).respond(request)


def groups(request: Request, pk: int) -> HttpResponse:
    result = open_result(request, pk)
    review, sort = review_of(request, result), request.GET.get("sort", "")
    sort = sort if sort in by_group.COLUMNS else "errors"
    table = by_group.ByGroup(review, sort)
    if request.GET.get("format") == "csv":
        rows = (row.values() for row in table.rows())
        return csv_download(f"result-{pk}-by-{table.word}", [table.word, *by_group.COLUMNS], rows)
    page = Paginator(range(len(table)), GROUPS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "result": result,
        "review": review,
        "sort": sort,
        "group_columns": by_group.SHOWN,
        "page": page,
        "groups": table.rows(page.start_index() - 1, page.end_index()),
    }
    return render(request, "experiments/groups.html", about(result.experiment) | context)


def learning(request: Request, pk: int) -> HttpResponse:
    result = open_result(request, pk)
    context = {"result": result, "curve": LearningCurve.objects.filter(result=result).first()}
    return render(request, "experiments/learning.html", about(result.experiment) | context)


@require_POST
def start_learning(request: Request, pk: int) -> HttpResponse:
    result = open_result(request, pk, Role.MANAGER)
    return redirect(services.start_learning_curve(result, request.user))


def learning_chart(request: Request, pk: int) -> HttpResponse:
    curve = get_object_or_404(LearningCurve, result=open_result(request, pk))
    return charts.learning(curve).respond(request)
