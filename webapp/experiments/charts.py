from collections import defaultdict
from itertools import groupby
from typing import Any

from core.metrics import Estimate
from webapp.charts import Chart, axis, series_line, text, with_intervals
from webapp.experiments.comparison import Comparison, Line
from webapp.experiments.models import LearningCurve, Result
from webapp.experiments.review import describe_point

PERCENT: dict[str, Any] = {"tickformat": ".0%", "hoverformat": ".1%"}
SHARE: dict[str, Any] = {"range": [-0.02, 1.02], **PERCENT}
ROC_AXES = axis("False positives (1 − specificity)", **SHARE), axis("Sensitivity", **SHARE)
LEGEND = {"showlegend": True, "legend": {"font": {"size": 11}}}
# Curves keep to the top, which leaves room for a short legend at the bottom.
INSIDE = {"x": 0.98, "y": 0.04, "xanchor": "right", "yanchor": "bottom"}
MOST_INSIDE = 4
RING = {
    "type": "circle",
    "line": {"color": "#d55e00", "width": 2.5},
    **{"xsizemode": "pixel", "ysizemode": "pixel", "x0": -9, "x1": 9, "y0": -9, "y1": 9},
}


def roc(result: Result) -> Chart:
    """Each point carries its index, so that a click can select it."""
    traces = []
    for title, members in groupby(enumerate(result.points), lambda pair: pair[1]["title"]):
        indices, points = zip(*members, strict=True)
        counts = [point["counts"] for point in points]
        traces.append(
            {
                "name": text(title or result.title),
                "mode": "lines+markers",
                "x": [fp / (fp + tn) for _, _, fp, tn in counts],
                "y": [tp / (tp + fn) for tp, fn, _, _ in counts],
                "text": [text(describe_point(result, index)) for index in indices],
                "customdata": indices,
                "hovertemplate": "%{text}<br>sensitivity %{y}, false positives %{x}<extra></extra>",
            }
        )
    return Chart("ROC", *ROC_AXES, traces, {"showlegend": len(traces) > 1, "legend": INSIDE})


def roc_with_own_point(result: Result) -> Chart:
    chart, (tp, fn, fp, tn) = roc(result), result.points[result.own_point]["counts"]
    chart.layout["shapes"] = [RING | {"xanchor": fp / (fp + tn), "yanchor": tp / (tp + fn)}]
    return chart


def _legend(traces: list) -> dict[str, Any]:
    return LEGEND if len(traces) > MOST_INSIDE else LEGEND | {"legend": INSIDE}


def overlaid_roc(comparison: Comparison) -> Chart:
    traces = []
    for index, line in enumerate(comparison.lines):
        positives, negatives = line.curve[-1]
        points = [(fp / negatives, tp / positives) for tp, fp in line.curve]
        traces.append(_curve(index, line, points))
    return Chart("ROC", *ROC_AXES, traces, _legend(traces))


def precision_recall(comparison: Comparison) -> Chart:
    traces = [
        _curve(index, line, [(tp / line.curve[-1][0], tp / (tp + fp)) for tp, fp in line.curve[1:]])
        for index, line in enumerate(comparison.lines)
    ]
    x, y = axis("Recall (sensitivity)", **SHARE), axis("Precision", **SHARE)
    return Chart("Precision and recall", x, y, traces, _legend(traces))


def _curve(index: int, line: Line, points: list[tuple[float, float]]) -> dict[str, Any]:
    return {
        "name": text(line.title),
        "mode": "lines",
        "line": series_line(index),
        "x": [round(x, 5) for x, _ in points],
        "y": [round(y, 5) for _, y in points],
        "hoverlabel": {"namelength": -1},
    }


def vocabulary(comparison: Comparison) -> Chart:
    """A series for each set of rows that differ in vocabulary size alone."""
    series = defaultdict(list)
    for line in comparison.lines:
        others = dict(line.result.settings)
        if others.pop("vocabulary", None):
            series[line.result.experiment_id, line.result.method, repr(others)].append(line)
    traces = []
    for index, ((experiment, method, _), lines) in enumerate(series.items()):
        lines.sort(key=lambda line: line.result.settings["vocabulary"])
        name = f"#{experiment} {method}" if comparison.experiments[1:] else method
        style = {"mode": "lines+markers", "line": series_line(index)}
        sizes = [line.result.settings["vocabulary"] for line in lines]
        ours = with_intervals([line.rates["accuracy"] for line in lines])
        traces.append({"name": name, "x": sizes, **style, **ours})
        if paper := [line.result for line in lines if line.result.paper_accuracy]:
            traces.append(
                {
                    "name": f"{method}, the paper on ImageCLEF 2015",
                    "x": [result.settings["vocabulary"] for result in paper],
                    "y": [result.paper_accuracy for result in paper],
                    "mode": "lines+markers",
                    "line": series_line(index) | {"dash": "dot"},
                    "marker": {"symbol": "circle-open"},
                }
            )
    x, y = axis("Vocabulary size"), axis("Accuracy", **PERCENT)
    return Chart("Accuracy against vocabulary size", x, y, traces, LEGEND)


def of_comparison(comparison: Comparison) -> dict[str, Chart]:
    """By their names in URLs."""
    sizes = {result.settings.get("vocabulary") for result in comparison.results} - {None}
    charts = {"vocabulary": vocabulary(comparison)} if len(sizes) > 1 else {}
    return charts | {"roc": overlaid_roc(comparison), "precision": precision_recall(comparison)}


def learning(curve: LearningCurve) -> Chart:
    shared = {"x": [size["items"] for size in curve.sizes], "mode": "lines+markers"}
    accuracy = with_intervals([Estimate(*size["accuracy"]) for size in curve.sizes])
    traces = [
        {"name": "Accuracy", **shared, **accuracy},
        {"name": "AUC", **shared, "y": [size["auc"] for size in curve.sizes]},
    ]
    x, y = axis("Training items", rangemode="tozero"), axis("On held-out items", **PERCENT)
    return Chart("Learning curve", x, y, traces, LEGEND)
