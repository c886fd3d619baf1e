from itertools import groupby
from typing import Any

from webapp.charts import Chart, axis, text
from webapp.experiments.models import Result
from webapp.experiments.review import describe_point

SHARE: dict[str, Any] = {"range": [-0.02, 1.02], "tickformat": ".0%", "hoverformat": ".1%"}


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
                "text": [text(describe_point(point)) for point in points],
                "customdata": indices,
                "hovertemplate": "%{text}<br>sensitivity %{y}, false positives %{x}<extra></extra>",
            }
        )
    x, y = axis("False positives (1 − specificity)", **SHARE), axis("Sensitivity", **SHARE)
    return Chart("ROC", x, y, traces, {"showlegend": len(traces) > 1})
