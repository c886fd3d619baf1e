"""Score the splitter against the figures whose boxes were corrected, confirmed or imported."""

from typing import Any

import numpy as np

from core.errors import GlintError
from core.metrics import paired_difference
from figures.panels import score
from webapp.datasets.models import Item
from webapp.jobs.models import Job
from webapp.panels import services
from webapp.panels.models import Case
from workers.features import CHUNK_ITEMS
from workers.stage import Payload, Save, Stage, portions

# Resampling fewer articles gives an interval that is too narrow to mean anything.
FEWEST_ARTICLES = 10


def plan(job: Job) -> list[Payload]:
    ids = sorted(services.true_figures(job.dataset).values_list("pk", flat=True))
    return [{"ids": part} for part in portions(ids, CHUNK_ITEMS["figures"])]


def compare(job: Job, payload: Payload) -> Save:
    trial, cases, skipped = job.panel_trial, [], []
    rows = Item.objects.filter(pk__in=payload["ids"])
    files = {pk: (name, file) for pk, name, file in rows.values_list("pk", "name", "file")}
    for figure in list(services.figures_of(rows)):
        true, (name, file) = services.boxes_of(figure.id), files[figure.id]
        if figure.origin not in services.TRUTH or not true:
            continue
        try:
            image = job.dataset.read_image(file)
        except GlintError as error:
            skipped.append(f"Skipped {name}: {error}")
            continue
        single = figure.verdict == "single"
        found = services.splitter_boxes(image, not single, trial.version, figure.caption)
        case = Case(trial=trial, item_id=figure.id, origin=figure.origin, judged_single=single)
        case.found, case.true, (case.imageclef, case.iou) = found, true, score(found, true)
        cases.append(case)

    def save() -> None:
        Case.objects.bulk_create(cases)
        job.log(*skipped)

    return save


def summarise(job: Job, payload: Payload) -> Save:
    trial = job.panel_trial
    for origin in services.TRUTH:
        cases = trial.cases.filter(origin=origin)
        if rows := list(cases.values_list("imageclef", "iou", "item__group", "item")):
            trial.summary.append({"origin": origin.value, **_means(rows)})
    if not trial.summary:
        raise GlintError("No figure with true boxes could be scored.")
    return lambda: trial.save(update_fields=["summary"])


def _means(rows: list[tuple]) -> dict[str, Any]:
    """Each score's mean and, from resampling whole articles, its 95% interval."""
    articles, groups = np.unique([group or -item for *_, group, item in rows], return_inverse=True)
    scores = np.array([row[:2] for row in rows]).T
    estimates = [list(paired_difference(own, np.zeros(len(own)), groups)) for own in scores]
    shown = 3 if len(articles) >= FEWEST_ARTICLES else 1
    return {"figures": len(rows), "scores": [estimate[:shown] for estimate in estimates]}


STAGES = [Stage("Splitting and comparing", compare, plan), Stage("Summing up", summarise)]
