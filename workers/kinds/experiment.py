"""Snapshot, features, splits, a fit per split, and the summary."""

import numpy as np

from core.held_out import own_point, points_of
from core.method import Extractor
from detection.exposure import ClippedShare
from glint import evaluation
from webapp import store
from webapp.experiments import review
from webapp.experiments.models import Experiment
from webapp.jobs.models import Job
from webapp.labels.models import Source
from webapp.snapshots import services as snapshots
from workers import parts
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


def plan_splits(experiment: Experiment) -> evaluation.Plan:
    frozen = experiment.frozen
    testable = None if experiment.test_on_model_labels else ~frozen.came_from(Source.MODEL)
    return evaluation.plan_splits(
        frozen.labels, frozen.groups, experiment.protocol, clipped_shares(experiment), testable
    )


def split(job: Job, payload: Payload) -> Save:
    plan = plan_splits(job.experiment)
    parts.write_splits(job, plan.splits)
    return note_test_items(job.experiment, plan)


def note_test_items(experiment: Experiment, plan: evaluation.Plan) -> Save:
    tested = np.unique(np.concatenate([split.test for split in plan.splits]))
    experiment.left_out = plan.left_out
    experiment.tested = {"all": len(tested)} | {
        source.value: int(experiment.frozen.came_from(source)[tested].sum())
        for source in (Source.QUEUE, Source.MODEL)
    }
    experiment.tested["alone"] = int((experiment.frozen.owners[tested] == 0).sum())
    return lambda: experiment.save(update_fields=["left_out", "tested"])


def plan_fits(job: Job) -> list[Payload]:
    rows = [result.row for result in job.experiment.results.all()]
    return [task._asdict() for task in evaluation.plan_tasks(rows, parts.split_count(job))]


def fit(job: Job, payload: Payload) -> None:
    experiment, task = job.experiment, evaluation.Task(**payload)
    assert experiment.snapshot
    results = list(experiment.results.all())
    rows = [results[index].row for index in task.rows]
    samples = snapshot_samples(experiment.snapshot, rows[0].method.extractor)
    split = parts.read_split(job, task.split)
    scored = evaluation.score_split(rows, samples, split, experiment.protocol.seed)
    for index, held_out in zip(task.rows, scored, strict=True):
        parts.write_scores(job, index, task.split, held_out)


def summarise(job: Job, payload: Payload) -> Save:
    frozen, result = job.experiment.frozen, job.experiment.results.all()[payload["row"]]
    held_out = parts.read_scores(job, payload["row"])
    assert held_out
    row, counts = result.row, held_out.confusion(frozen.positive).tolist()
    result.file = store.put(job.project_id, store.encode_arrays(vars(held_out)))
    result.summary = evaluation.summarise(row, held_out, frozen.positive, frozen.groups)
    result.own_point = own_point(row.method)
    result.curve = held_out.sweep(result.own_point, frozen.positive).tolist()
    result.points = [
        {"title": point.title, "changes": point.changes, "counts": own}
        for point, own in zip(points_of(row.method), counts, strict=True)
    ]
    if len(frozen.ids) > review.MOST_ON_REQUEST:
        result.digests = store.put(job.project_id, store.encode_arrays(review.digests(result)))
    return result.save


SUMMARY = Stage(
    "Summing up",
    summarise,
    lambda job: [{"row": row} for row in range(job.experiment.results.count())],
)
STAGES = [
    Stage("Freezing the labels", take_snapshot),
    feature_stage(extractors, lambda job: job.experiment.frozen.ids.tolist()),
    Stage("Splitting", split),
    Stage("Training and testing", fit, plan_fits),
    SUMMARY,
]
