"""A model version's verdict on each item of a dataset."""

import math
from collections import Counter
from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Abs

from core.errors import GlintError
from glint.reading import describe_problems
from webapp.datasets import features
from webapp.datasets.models import Dataset, Item
from webapp.jobs.models import Job
from webapp.panels.services import start_splitting
from webapp.registry.models import Prediction
from workers.features import CHUNK_ITEMS
from workers.stage import Payload, Save, Stage, portions, previous_results


def plan(job: Job) -> list[Payload]:
    items = job.dataset.live_items.order_by("pk")
    if job.params["after_import"]:
        items = items.filter(score=None)
    ids = list(items.values_list("pk", flat=True))
    return [{"ids": part} for part in portions(ids, CHUNK_ITEMS[job.dataset.kind])]


def predict(job: Job, payload: Payload) -> Save:
    run, model = job.run, job.run.version.load()
    items, samples, problems = features.usable_samples(
        job.dataset, model.method.extractor, features.sources(payload["ids"])
    )
    columns = model.verdicts(samples) if items else {}
    predictions = []
    for item, values in zip(items, zip(*columns.values(), strict=True), strict=True):
        row = dict(zip(columns, map(_for_json, values), strict=True))
        common = {name: row.pop(name) for name in ("label", "score", "flags")}
        predictions.append(Prediction(run_id=run.pk, item_id=item.id, details=row, **common))

    def save() -> list[str]:
        job.dataset.lock()
        Prediction.objects.bulk_create(predictions)
        # The newest prediction of an item has the highest key; its item index finds it fastest.
        latest = Prediction.objects.filter(item=OuterRef("pk")).order_by("-pk")[:1]
        score = Subquery(latest.values("score"))
        Item.objects.filter(pk__in=[item.id for item in items]).update(
            predicted=Subquery(latest.values("label")),
            flags=Subquery(latest.values("flags")),
            score=score,
            uncertainty=-Abs(score - model.method.boundary),
        )
        run.refresh_from_db(fields=["counts"])
        run.counts = Counter(run.counts) + Counter(columns.get("label", ()))
        run.counts["skipped"] += len(problems)
        run.save(update_fields=["counts"])
        lines = describe_problems(problems)
        job.log(*(f"Skipped {line}" for line in lines))
        return lines

    return save


def conclude(job: Job, payload: Payload) -> Save:
    reasons = [line for lines in previous_results(job) for line in lines]
    if reasons and not job.run.predictions.exists():
        raise GlintError(reasons[0])

    def save() -> None:
        if job.dataset.kind == Dataset.Kind.FIGURES:
            start_splitting(job.dataset, job.author, after=job)

    return save


def _for_json(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


STAGES = [Stage("Scoring", predict, plan), Stage("Finishing", conclude)]
