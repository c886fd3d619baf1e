"""Plotly figures as plain JSON, drawn by static/glint/charts.js. Each also downloads as CSV."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from core.metrics import Estimate
from webapp.responses import csv_download

# Okabe and Ito's colour-blind-safe palette. glint.css repeats the class colours.
SERIES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8f98"]
DASHES = ["solid", "dash", "dot", "dashdot", "longdash"]
CLASS_COLOURS = {
    "hemozoin": "#d55e00",
    "compound": "#d55e00",
    "distractor": "#0072b2",
    "single": "#0072b2",
    "gametocyte": "#cc79a7",
    "unsure": "#8a8f98",
    "disputed": "#e69f00",
    "": "#8a8f98",
}


def text(value: object) -> str:
    """Plotly parses names and hover text as HTML, and `%{x}` in them as a placeholder."""
    return html.escape(str(value), quote=False).replace("%{", "&#37;{")


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, **options}


def series_line(index: int) -> dict[str, Any]:
    """A line's style that stays distinct when there are more series than colours."""
    round_, colour = divmod(index, len(SERIES))
    return {"color": SERIES[colour], "dash": DASHES[round_ % len(DASHES)]}


def with_intervals(estimates: Sequence[Estimate]) -> dict[str, Any]:
    """The parts of a trace that show rates with error bars."""
    return {
        "y": [each.value for each in estimates],
        "text": [str(each) for each in estimates],
        "error_y": {
            "array": [each.high - each.value for each in estimates],
            "arrayminus": [each.value - each.low for each in estimates],
            "thickness": 1,
        },
    }


@dataclass
class Chart:
    """Traces have lists under "x" and "y". Pass users' words through `text`."""

    title: str
    x: dict[str, Any]
    y: dict[str, Any]
    traces: list[dict[str, Any]]
    layout: dict[str, Any] = field(default_factory=dict)

    @property
    def figure(self) -> dict[str, Any]:
        layout = {"xaxis": self.x, "yaxis": self.y, "colorway": SERIES, **self.layout}
        return {"data": self.traces, "layout": layout}

    def respond(self, request: HttpRequest) -> HttpResponse:
        if request.GET.get("format") != "csv":
            return JsonResponse(self.figure)
        return self.as_csv()

    def as_csv(self) -> HttpResponse:
        header = ["series", self.x["title"]["text"], self.y["title"]["text"], "note"]
        rows = (
            [html.unescape(trace.get("name", "")), x, y, html.unescape(note)]
            for trace in self.traces
            for x, y, note in zip(
                trace["x"], trace["y"], trace.get("text") or [""] * len(trace["x"]), strict=True
            )
        )
        return csv_download(self.title, header, rows)
