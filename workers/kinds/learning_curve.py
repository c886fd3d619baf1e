"""A result again on its own splits, trained on ever more of each training part."""

import numpy as np

from core.errors import GlintError
from core.held_out import HeldOut
from core.metrics import paired_difference
from core.splits import Split
from glint import evaluation
from webapp.experiments.models import Result
from webapp.jobs.models import Job
from webapp.snapshots.models import Frozen
from workers import parts
from workers.features import feature_stage, snapshot_samples
from workers.kinds.experiment import plan_splits
from workers.stage import Payload, Save, Stage

# The result itself gives the last point.
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)


def _result(job: Job) -> Result:
    return job.learning_curve.result


def share_of(train: np.ndarray, frozen: Frozen, share: float, seed: int) -> np.ndarray:
    """That share of each class. It grows slide by slide or article by article, as a dataset does,
    and each share holds the smaller ones."""
    rng = np.random.default_rng(seed)
    shuffled, turn = rng.permutation(train), rng.permutation(frozen.groups.max() + 1)
    ordered = shuffled[np.argsort(turn[frozen.groups[shuffled]], kind="stable")]
    classes = ordered[frozen.positive[ordered]], ordered[~frozen.positive[ordered]]
    return np.sort(np.concatenate([own[: round(share * len(own))] for own in classes]))


def split(job: Job, payload: Payload) -> None:
    parts.write_splits(job, plan_splits(_result(job).experiment).splits)


def fit(job: Job, payload: Payload) -> Save:
    result, number = _result(job), payload["split"]
    experiment = result.experiment
    assert experiment.snapshot
    samples = snapshot_samples(experiment.snapshot, result.row.method.extractor)
    whole, seed, skipped = parts.read_split(job, number), experiment.protocol.seed, []
    for size, share in enumerate(SHARES):
        train = share_of(whole.train, experiment.frozen, share, seed + number)
        if len(np.unique(samples.positive[train])) < 2:
            continue
        try:
            scored = evaluation.score_split([result.row], samples, Split(train, whole.test), seed)
        except GlintError as error:
            skipped.append(f"No point at {len(train)} items: {error}")
        else:
            parts.write_scores(job, size, number, scored[0])
    return lambda: job.log(*skipped)


def summarise(job: Job, payload: Payload) -> Save:
    curve, result = job.learning_curve, _result(job)
    frozen, point = result.experiment.frozen, result.own_point
    trains = [parts.read_split(job, number).train for number in range(parts.split_count(job))]
    by_share: dict[float, HeldOut] = {
        share: held_out
        for size, share in enumerate(SHARES)
        if (held_out := parts.read_scores(job, size))
    } | {1: result.held_out}
    curve.sizes = [
        {
            "items": round(share * sum(map(len, trains)) / len(trains)),
            "accuracy": held_out.rates(point, frozen.positive, frozen.groups)["accuracy"],
            "auc": held_out.auc(point, frozen.positive),
        }
        for share, held_out in by_share.items()
    ]
    if 1 / 2 in by_share:
        tested = np.unique(result.held_out.items)
        whole, half = (by_share[s].right(point, frozen.positive)[tested] for s in (1, 1 / 2))
        curve.gain = paired_difference(whole, half, frozen.groups[tested])
    return curve.save


STAGES = [
    feature_stage(
        lambda job: [_result(job).row.method.extractor],
        lambda job: _result(job).experiment.frozen.ids.tolist(),
    ),
    Stage("Splitting", split),
    Stage("Training on fewer labels", fit, parts.plan_per_split),
    Stage("Summing up", summarise),
]
