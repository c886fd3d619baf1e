"""Experiments side by side. The paper's Table I is the comparison of one experiment's rows."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render

from core.errors import GlintError
from core.metrics import RATES
from webapp.experiments import charts
from webapp.experiments.comparison import Comparison, Pair
from webapp.experiments.pages import about, open_dataset, within
from webapp.experiments.review import CASES_PER_PAGE, case_cards
from webapp.requests import Request, whole_number
from webapp.responses import csv_download

MAX_RESULTS = 40


def compare(request: Request, pk: int) -> HttpResponse:
    comparison = _chosen(request, pk)
    if request.GET.get("format") == "csv":
        return _table_csv(comparison)
    return comparison_page(request, comparison)


def chart(request: Request, pk: int) -> HttpResponse:
    if not (found := charts.of_comparison(_chosen(request, pk)).get(request.GET.get("chart", ""))):
        raise Http404
    return found.respond(request)


def comparison_page(request: Request, comparison: Comparison) -> HttpResponse:
    first, *others = comparison.experiments
    context = (within(first.dataset) if others else about(first)) | {
        "comparison": comparison,
        "query": urlencode([("experiment", each.pk) for each in comparison.experiments]),
        "charts": charts.of_comparison(comparison),
    }
    if comparison.results[1:]:
        context |= _pair(request, comparison)
    return render(request, "experiments/compare.html", context)


def _chosen(request: Request, pk: int) -> Comparison:
    dataset = open_dataset(request, pk)
    ids = set(request.GET.getlist("experiment"))
    if not ids or not all(each.isascii() and each.isdigit() and len(each) < 18 for each in ids):
        raise GlintError("Tick the experiments to compare first.")
    too_many = GlintError(f"Up to {MAX_RESULTS} results can be compared at once.")
    if len(ids) > MAX_RESULTS:
        raise too_many
    experiments = dataset.experiments.filter(pk__in=ids).order_by("pk")
    experiments = experiments.select_related("job", "snapshot__dataset", "version")
    experiments = experiments.prefetch_related("results")
    if len(experiments) < len(ids):
        raise Http404
    results = [result for each in experiments for result in each.results.all()]
    if len(results) > MAX_RESULTS:
        raise too_many
    return Comparison(results)


def _pair(request: Request, comparison: Comparison) -> dict[str, Any]:
    """The two rows that were asked for, or else the two most accurate."""
    ranked = sorted(comparison.lines, key=lambda line: -line.rates["accuracy"].value)
    by_pk = {line.result.pk: line for line in ranked}
    keys = [whole_number(request.GET, name, ranked[k].result.pk) for k, name in enumerate("ab")]
    if not set(keys) <= by_pk.keys():
        raise Http404
    lines = [by_pk[key] for key in keys]
    pair = Pair(lines[0].result, lines[1].result)
    side = whole_number(request.GET, "side", 0, below=2)
    page = Paginator(range(pair.wins[side]), CASES_PER_PAGE).get_page(request.GET.get("page"))
    cases = pair.cases(side, (page.number - 1) * CASES_PER_PAGE)
    cards = case_cards(lines[0].result.experiment.dataset, cases)
    return {
        "pair": pair,
        "a": lines[0],
        "b": lines[1],
        "side": side,
        "loser": lines[1 - side],
        "wins": pair.wins,
        "page": page,
        "cards": cards,
        "purged": len(cases) - len(cards),
    }


def _table_csv(comparison: Comparison) -> HttpResponse:
    rates = [name + end for name in RATES for end in ("", "_low", "_high")]
    header = ["experiment", "method", "design", *rates, "auc", "paper_accuracy_on_imageclef_2015"]
    rows = (
        [
            line.result.experiment.name,
            line.result.title,
            line.result.experiment.design,
            *(number for estimate in line.rates.values() for number in estimate),
            line.auc,
            line.result.paper_accuracy,
        ]
        for line in comparison.lines
    )
    return csv_download("comparison", header, rows)
