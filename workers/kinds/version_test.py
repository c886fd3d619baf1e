"""A finished model, tested on the labelled items of a dataset that are new to it."""

from collections import Counter

import numpy as np

from core.errors import GlintError
from core.held_out import HeldOut
from core.splits import Split
from glint.evaluation import Plan
from glint.reading import describe_problems
from webapp.datasets import features
from webapp.jobs.models import Job
from webapp.labels.models import Source
from webapp.registry.models import ModelVersion
from webapp.registry.overlap import overlap
from webapp.snapshots import services as snapshots
from workers import parts
from workers.features import CHUNK_ITEMS
from workers.kinds.experiment import SUMMARY, note_test_items
from workers.stage import Payload, Save, Stage, portions


def _version(job: Job) -> ModelVersion:
    assert job.experiment.version
    return job.experiment.version


def choose_items(job: Job, payload: Payload) -> Save:
    experiment = job.experiment
    snapshot = experiment.snapshot = snapshots.freeze(job.dataset, job.author)
    frozen = snapshot.frozen
    seen, related = overlap(_version(job), job.dataset, frozen, job.params["match_names"])
    kept, left_out = np.ones(len(frozen.ids), bool), {}
    for reason, mask in {
        "seen in training (or near-duplicates)": seen,
        f"from the same {job.dataset.group_word} as training items": related,
        "accepted from a model": frozen.came_from(Source.MODEL),
    }.items():
        if (mask & kept).any():
            left_out[reason] = dict(Counter(frozen.labels[mask & kept].tolist()))
        kept &= ~mask
    if len(np.unique(frozen.positive[kept])) < 2:
        reasons = "".join(f" Left out, {why}: {sum(n.values())}." for why, n in left_out.items())
        raise GlintError(
            f"A test needs labelled items of both classes that are new to the model.{reasons}"
        )
    # Each chunk of work is a split that trains on nothing.
    chunks = portions(np.flatnonzero(kept).tolist(), CHUNK_ITEMS[job.dataset.kind])
    plan = Plan([Split(np.zeros(0, int), np.array(chunk)) for chunk in chunks], left_out)
    parts.write_splits(job, plan.splits)
    save_counts = note_test_items(experiment, plan)

    def save() -> None:
        experiment.snapshot = snapshots.keep(snapshot)
        experiment.save(update_fields=["snapshot"])
        save_counts()

    return save


def score(job: Job, payload: Payload) -> None:
    method, places = _version(job).load().method, parts.read_split(job, payload["split"]).test
    items = features.sources(job.experiment.frozen.ids[places].tolist())
    _, samples, problems = features.usable_samples(job.dataset, method.extractor, items)
    if problems:
        raise GlintError(describe_problems(problems)[0])
    parts.write_scores(job, 0, payload["split"], HeldOut.score(method, samples, places))


STAGES = [
    Stage("Leaving out what the model has seen", choose_items),
    Stage("Scoring", score, parts.plan_per_split),
    SUMMARY,
]
