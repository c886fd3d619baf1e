"""An experiment as one HTML file that needs neither Glint nor a network."""

import json
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from webapp.charts import Chart
from webapp.datasets.items import data_url
from webapp.experiments import charts
from webapp.experiments.by_group import SHOWN, ByGroup
from webapp.experiments.comparison import Comparison, settings_in_words
from webapp.experiments.models import Experiment, LearningCurve, Result
from webapp.experiments.pages import about
from webapp.experiments.review import Review, case_cards

WORST_CASES = 9
WORST_GROUPS = 10
ASSETS = {
    "style": ["glint/glint.css", "glint/experiments.css"],
    "plotly": ["plotly/plotly.min.js"],
    "script": ["glint/charts.js"],
}


def render_report(experiment: Experiment) -> str:
    comparison = Comparison(list(experiment.results.all()))
    context = about(experiment) | {
        "comparison": comparison,
        "group_columns": SHOWN,
        "charts": [_embedded(chart) for chart in charts.of_comparison(comparison).values()],
        "sections": [_section(result) for result in comparison.results],
    }
    for name, files in ASSETS.items():
        context[name] = "".join(Path(str(finders.find(file))).read_text("utf-8") for file in files)
    return render_to_string("experiments/report.html", context)


def _section(result: Result) -> dict[str, Any]:
    review = Review(result, result.own_point)
    curve = LearningCurve.objects.filter(result=result).exclude(sizes=[]).first()
    groups = ByGroup(review)
    return {
        "review": review,
        "settings": settings_in_words(result),
        "roc": _embedded(charts.roc_with_own_point(result)),
        "learning": curve and _embedded(charts.learning(curve)) | {"advice": curve.advice},
        "group_count": len(groups),
        "groups": list(groups.rows(0, WORST_GROUPS)),
        "errors": [
            (review.cells[cell], case_cards(review.dataset, review.cases(cell)[:WORST_CASES]))
            for cell in ("fn", "fp")
        ],
    }


def _embedded(chart: Chart) -> dict[str, str]:
    return {
        "title": chart.title,
        "src": data_url(json.dumps(chart.figure).encode(), "application/json"),
        "csv": data_url(chart.as_csv().getvalue(), "text/csv"),
    }
