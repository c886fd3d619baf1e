"""The hemozoin paper's figures 3 to 5."""

from typing import Any

import numpy as np
from django.urls import reverse

from core.errors import GlintError
from core.labels import POSITIVE_LABELS
from detection.explain import ObjectView, boundaries, class_band
from webapp.charts import CLASS_COLOURS, Chart, axis, text
from webapp.slides.evidence import CLASSES, Evidence

Trace = dict[str, Any]
LIMIT = {"color": "#009e73", "width": 2, "dash": "dash"}
THIS = "this object"
THIS_COLOUR = "#e69f00"
LAYOUT = {"legend": {"orientation": "h", "y": -0.2, "yanchor": "top"}, "showlegend": True}


def figure(number: int, evidence: Evidence, one: ObjectView | None = None) -> Chart:
    """`one` is an object to mark among the others."""
    draw = {3: _spectra, 4: _colours, 5: _stages}.get(number)
    if not draw:
        raise GlintError("The figures are numbered 3, 4 and 5.")
    return draw(evidence, one if one and one.centre else None)


def _spectra(evidence: Evidence, one: ObjectView | None) -> Chart:
    positive = np.isin(evidence.labels, list(POSITIVE_LABELS))
    classes = {label: evidence.labels == label for label in ("", "distractor")}
    n = np.arange(1, evidence.objects.curves.shape[1] + 1)
    traces = []
    for label, members in (classes | {"hemozoin": positive}).items():
        if band := class_band(evidence.objects, members):
            name, colour = label or "no label", CLASS_COLOURS[label]
            outline = np.r_[n, n[::-1]], np.r_[band.high, band.low[::-1]]
            shade = {"fill": "toself", "fillcolor": colour, "opacity": 0.2, "hoverinfo": "skip"}
            traces += [
                _line(f"{name} ± SD", *outline, {"width": 0}, name, showlegend=False, **shade),
                _line(name, n, band.median, {"color": colour}, name),
            ]
    if (limits := boundaries(evidence.cascade)) and limits.frequency:
        at, cut = limits.frequency, limits.asymmetry_threshold
        marker = {"color": LIMIT["color"], "size": 11, "symbol": "diamond"}
        traces.append(_line("threshold", [at], [cut], {}, mode="markers", marker=marker))
    if one:
        traces.append(_line(THIS, n, one.curve, {"color": THIS_COLOUR, "width": 3}))
    y = axis("Cumulative sum", rangemode="tozero")
    return Chart("Cumulative sums", axis("Frequency n"), y, traces, LAYOUT)


def _colours(evidence: Evidence, one: ObjectView | None) -> Chart:
    traces = _points(evidence, "hue", one)
    limits = boundaries(evidence.cascade)
    for k, ellipse in enumerate(limits.ellipses if limits else ()):
        name = "colour threshold"
        traces.append(_line(name, ellipse[:, 0], ellipse[:, 1], LIMIT, name, showlegend=not k))
    x = axis("Hue (0 red, ⅓ green, ⅔ blue)", range=[0, 1])
    return Chart("Hue and purity", x, axis("Purity"), traces, LAYOUT)


def _stages(evidence: Evidence, one: ObjectView | None) -> Chart:
    traces = _points(evidence, "asymmetry", one)
    if limits := boundaries(evidence.cascade):
        cut, purities = limits.asymmetry_threshold, np.concatenate(limits.ellipses)[:, 1]
        low, high = max(purities.min(), 0), purities.max()
        right = np.max(evidence.objects.asymmetry, initial=1.2 * cut)
        top = np.max(evidence.objects.purity, initial=high)
        traces.append(_line("symmetry threshold", [cut, cut], [0, top], LIMIT))
        name, dotted = "purity limits", LIMIT | {"dash": "dot"}
        for purity in (low, high):
            shown = bool(purity == low)
            traces.append(_line(name, [cut, right], [purity] * 2, dotted, name, showlegend=shown))
    return Chart("Purity and asymmetry", axis("Asymmetry"), axis("Purity"), traces, LAYOUT)


def _points(evidence: Evidence, across: str, one: ObjectView | None) -> list[Trace]:
    """Purity against another measurement. points.js reads `customdata`."""
    objects, traces = evidence.objects, []
    for label in ("", *CLASSES):
        members = np.flatnonzero((evidence.labels == label) & (objects.area > 0))
        items = [evidence.items[k] for k in members]
        symbol = {"hemozoin": "triangle-up", "gametocyte": "square"}.get(label, "circle")
        trace = {
            "name": label or "no label",
            "mode": "markers",
            "x": _numbers(getattr(objects, across)[members]),
            "y": _numbers(objects.purity[members]),
            "text": [text(item.name) for item in items],
            "customdata": [
                [reverse(view, args=[item.id]) for view in ("item", "item-picture")]
                for item in items
            ],
            "hoverinfo": "none",
            "marker": {"color": CLASS_COLOURS[label], "symbol": symbol, "opacity": 0.7, "size": 7},
        }
        traces += [trace] * bool(items)
    if one:
        ring = {"color": "#000", "width": 1.5}
        marker = {"color": THIS_COLOUR, "size": 17, "symbol": "star", "line": ring}
        place = {"x": [getattr(one, across)], "y": [one.purity]}
        traces.append({"name": THIS, "mode": "markers", "marker": marker, **place})
    return traces


def _line(name: str, x: Any, y: Any, line: dict, group: str = "", **options: Any) -> Trace:
    place = {"x": _numbers(x), "y": _numbers(y)}
    return {"name": name, "mode": "lines", "line": line, "legendgroup": group, **place, **options}


def _numbers(values: Any) -> list[float]:
    return np.asarray(values, float).round(5).tolist()
