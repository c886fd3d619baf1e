"""A version's predictions on a dataset, as a gallery and as CSV."""

import io
from collections.abc import Iterator
from itertools import islice

import numpy as np
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from core.csv_out import write_csv
from core.errors import GlintError
from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL
from webapp import responses
from webapp.datasets.items import cards
from webapp.jobs.models import Status
from webapp.projects.access import fetch_in_sight
from webapp.registry.models import Run
from webapp.registry.paging import page_of
from webapp.requests import Request, whole_number

CSV_BATCH = 2000


def run(request: Request, pk: int) -> HttpResponse:
    """The surest predictions of one label first."""
    run = fetch_in_sight(Run, request.user, pk)
    positive, negative = POSITIVE_LABEL[run.dataset.kind], NEGATIVE_LABEL[run.dataset.kind]
    label = negative if request.GET.get("label") == negative else positive
    rows = run.predictions.filter(label=label).defer("details")
    marks = [whole_number(request.GET, name, 0) for name in ("after", "before")]
    after, before = (get_object_or_404(rows, pk=mark) if mark else None for mark in marks)
    page = page_of(rows, label == positive, after, before)
    by_item = {prediction.item_id: prediction for prediction in page.rows}
    context = {
        "project": run.dataset.project,
        "dataset": run.dataset,
        "run": run,
        "label": label,
        "counts": {name: run.counts.get(name, 0) for name in (positive, negative)},
        "page": page,
        "cards": [
            card._replace(
                predicted=label, score=by_item[card.id].score, flags=by_item[card.id].flags
            )
            for card in cards(run.dataset, list(by_item))
        ],
    }
    return render(request, "registry/run.html", context)


def run_csv(request: Request, pk: int) -> StreamingHttpResponse:
    run = fetch_in_sight(Run, request.user, pk)
    if run.job.status != Status.DONE:
        raise GlintError("This run has not finished.")
    headers = responses.attachment(f"predictions-{run.pk}.csv", "text/csv; charset=utf-8").headers
    return StreamingHttpResponse(_in_pieces(_table(run)), headers=dict(headers))


def _table(run: Run) -> Iterator[list]:
    details = run.predictions.values_list("details", flat=True)[:1]
    extra, model = [name for first in details for name in first], str(run.version)
    yield ["file", "label", "score", "flags", *extra, "model"]
    rows = run.predictions.order_by("item_id").values_list(
        "item__name", "label", "score", "flags", "details"
    )
    for row in rows.iterator(CSV_BATCH):
        yield [*row[:-1], *map(row[-1].get, extra), model]


def _in_pieces(rows: Iterator[list]) -> Iterator[str]:
    for first in rows:
        piece = io.StringIO()
        write_csv(piece, first, islice(rows, CSV_BATCH), np.float32)
        yield piece.getvalue()
