"""Snapshot, features, splits, a fit per split, and the summary."""

from pathlib import Path

import numpy as np

from core.held_out import HeldOut, own_point, points_of
from core.method import Extractor
from core.splits import Split
from detection.exposure import ClippedShare
from glint import evaluation
from webapp import store
from webapp.experiments.models import Experiment
from webapp.jobs.models import Job
from webapp.labels.models import Source
from webapp.snapshots import services as snapshots
from workers.features import feature_stage, snapshot_samples
from workers.stage import Payload, Save, Stage


def take_snapshot(job: Job, payload: Payload) -> Save:
    experiment = job.experiment
    snapshot = experiment.snapshot or snapshots.freeze(job.dataset, job.author)
    # An unfair split is refused now, before any features are computed.
    evaluation.plan_splits(snapshot.frozen.labels, snapshot.frozen.groups, experiment.protocol)

    def save() -> None:
        experiment.snapshot = snapshot if snapshot.pk else snapshots.keep(snapshot)
        experiment.save(update_fields=["snapshot"])

    return save


def extractors(job: Job) -> list[Extractor]:
    own = [result.row.method.extractor for result in job.experiment.results.all()]
    return own + [ClippedShare()] * job.experiment.protocol.leave_out_overexposed


def clipped_shares(experiment: Experiment) -> np.ndarray | None:
    """Of the snapshot's objects, if the experiment leaves out the over-exposed."""
    if experiment.snapshot and experiment.protocol.leave_out_overexposed:
        return snapshot_samples(experiment.snapshot, ClippedShare()).matrix.ravel()
    return None


def split(job: Job, payload: Payload) -> Save:
    experiment, frozen = job.experiment, job.experiment.frozen
    testable = None if experiment.test_on_model_labels else ~frozen.came_from(Source.MODEL)
    plan = evaluation.plan_splits(
        frozen.labels, frozen.groups, experiment.protocol, clipped_shares(experiment), testable
    )
    for number, parts in enumerate(plan.splits):
        _write(_scratch(job, f"split-{number}"), parts._asdict())

    def save() -> None:
        experiment.left_out = plan.left_out
        experiment.save(update_fields=["left_out"])

    return save


def plan_fits(job: Job) -> list[Payload]:
    rows = [result.row for result in job.experiment.results.all()]
    return [task._asdict() for task in evaluation.plan_tasks(rows, _split_count(job))]


def fit(job: Job, payload: Payload) -> None:
    experiment, task = job.experiment, evaluation.Task(**payload)
    assert experiment.snapshot
    results = list(experiment.results.all())
    rows = [results[index].row for index in task.rows]
    samples = snapshot_samples(experiment.snapshot, rows[0].method.extractor)
    parts = Split(**store.read_arrays(_scratch(job, f"split-{task.split}")))
    scored = evaluation.score_split(rows, samples, parts, experiment.protocol.seed)
    for index, held_out in zip(task.rows, scored, strict=True):
        _write(_scratch(job, f"scores-{index}-{task.split}"), vars(held_out))


def summarise(job: Job, payload: Payload) -> Save:
    frozen, results = job.experiment.frozen, list(job.experiment.results.all())
    for index, result in enumerate(results):
        files = [_scratch(job, f"scores-{index}-{number}") for number in range(_split_count(job))]
        held_out = HeldOut.join([HeldOut(**store.read_arrays(file)) for file in files])
        row, counts = result.row, held_out.confusion(frozen.positive).tolist()
        result.file = store.put(job.project_id, store.encode_arrays(vars(held_out)))
        result.summary = evaluation.summarise(row, held_out, frozen.positive, frozen.groups)
        result.own_point = own_point(row.method)
        result.points = [
            {"title": point.title, "changes": point.changes, "counts": own}
            for point, own in zip(points_of(row.method), counts, strict=True)
        ]

    def save() -> None:
        for result in results:
            result.save()

    return save


def _scratch(job: Job, name: str) -> Path:
    return store.scratch(job.scratch_name) / name


def _split_count(job: Job) -> int:
    return len(list(store.scratch(job.scratch_name).glob("split-*")))


def _write(target: Path, arrays: dict[str, np.ndarray]) -> None:
    with store.writing(target) as file:
        file.write(store.encode_arrays(arrays))


STAGES = [
    Stage("Freezing the labels", take_snapshot),
    feature_stage(extractors, lambda job: job.experiment.frozen.ids.tolist()),
    Stage("Splitting", split),
    Stage("Training and testing", fit, plan_fits),
    Stage("Summing up", summarise),
]
