"""Places every item of a dataset by the features of its kind's default method."""

from collections.abc import Sequence

import numpy as np

from core.errors import GlintError
from core.method import Method
from glint.methods import make_method, methods_for
from webapp import store
from webapp.batches import batches
from webapp.datasets import features
from webapp.jobs.models import Job
from webapp.labels.likeness import Projection
from webapp.labels.models import Likeness
from workers.features import CHUNK_ITEMS
from workers.stage import Payload, Save, Stage, portions

SAMPLE_SIZE = 5000


def _method(job: Job) -> Method:
    return make_method(methods_for(job.dataset.kind)[0], {})


def _item_ids(job: Job) -> list[int]:
    return list(job.dataset.live_items.order_by("pk").values_list("pk", flat=True))


def plan(job: Job) -> list[Payload]:
    missing = features.uncached(job.dataset, [_method(job).extractor], _item_ids(job))
    return [{"ids": ids} for ids in portions(missing, CHUNK_ITEMS[job.dataset.kind])]


def measure(job: Job, payload: Payload) -> None:
    """An image that can't be measured is left out; it need not hold up the others."""
    features.fill(job.dataset, [_method(job).extractor], features.sources(payload["ids"]))


def _table(job: Job, ids: Sequence[int]) -> tuple[list[int], np.ndarray]:
    method = _method(job)
    usable, samples, _ = features.usable_samples(
        job.dataset, method.extractor, features.sources(ids)
    )
    rows = method.feature_table(samples.features)[1] if usable else np.zeros(0)
    return [item.id for item in usable], np.nan_to_num(rows.astype(float))


def place(job: Job, payload: Payload) -> Save:
    ids = _item_ids(job)
    sampled, sample = _table(job, ids[:: 1 + len(ids) // SAMPLE_SIZE])
    if not sampled:
        raise GlintError("This dataset has no images that can be measured.")
    project = Projection(sample)
    placed, points = [], []
    for batch in batches(ids):
        usable, rows = _table(job, batch)
        if usable:
            placed += usable
            points.append(project(rows))
    arrays = {"ids": np.array(placed), "points": np.concatenate(points)}
    fields = {"file": store.put(job.project_id, store.encode_arrays(arrays)), "last_item": ids[-1]}

    def save() -> None:
        Likeness.objects.update_or_create(dataset=job.dataset, defaults=fields)

    return save


STAGES = [Stage("Measuring images", measure, plan), Stage("Comparing", place)]
