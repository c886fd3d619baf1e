"""Training and experiments on a labelled folder, without the portal."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core.duplicates import Fingerprint
from core.held_out import HeldOut
from core.method import Extractor
from core.samples import Samples
from core.splits import Split
from detection.exposure import ClippedShare
from glint import evaluation
from glint.evaluation import Plan, Protocol, Row, Task
from glint.model import Model, provenance_extractors
from glint.parallel import spread
from glint.reading import Collection


class Study(NamedTuple):
    plan: Plan
    held_out: list[HeldOut]  # item numbers are places in the collection's `entries`
    results: list[dict[str, Any]]


def labelled_samples(collection: Collection, extractors: Sequence[Extractor]) -> dict[str, Samples]:
    collection.keep_labelled()
    distinct = {extractor.key: extractor for extractor in [*extractors, Fingerprint()]}
    samples = collection.features(list(distinct.values()))
    ties = [(entry.group, entry.patient) for entry in collection.entries]
    groups = evaluation.group_items(ties, samples[Fingerprint().key].matrix)
    for own in samples.values():
        own.groups = groups
    return samples


def train(row: Row, collection: Collection, seed: int = 0) -> Model:
    extractor = row.method.extractor
    samples = labelled_samples(collection, [extractor, *provenance_extractors(collection.kind)])
    model = Model.train(row.name, row.method.at({}), samples[extractor.key], seed)
    model.remember(samples)
    return model


def evaluate(rows: Sequence[Row], collection: Collection, protocol: Protocol) -> Study:
    extractors = [row.method.extractor for row in rows]
    by_exposure = protocol.leave_out_overexposed and collection.kind == "objects"
    samples = labelled_samples(collection, extractors + [ClippedShare()] * by_exposure)
    first = samples[extractors[0].key]
    labels = np.array([entry.label for entry in collection.entries])
    clipped = samples[ClippedShare().key].matrix.ravel() if by_exposure else None
    plan = evaluation.plan_splits(labels, first.groups, protocol, clipped)

    tasks = evaluation.plan_tasks(rows, len(plan.splits))
    run = partial(_run_task, rows, samples, plan.splits, protocol.seed)
    outcomes = collection.progress(spread(run, tasks, collection.processes), len(tasks), "Testing")
    parts: list[list[HeldOut]] = [[] for _ in rows]
    for task, outcome in zip(tasks, outcomes, strict=True):
        for index, part in zip(task.rows, outcome, strict=True):
            parts[index].append(part)
    held_out = [HeldOut.join(own) for own in parts]
    results = [
        evaluation.summarise(row, own, first.positive, first.groups)
        for row, own in zip(rows, held_out, strict=True)
    ]
    return Study(plan, held_out, results)


def _run_task(
    rows: Sequence[Row], samples: Mapping[str, Samples], splits: list[Split], seed: int, task: Task
) -> list[HeldOut]:
    own = [rows[index] for index in task.rows]
    return evaluation.score_split(
        own, samples[own[0].method.extractor.key], splits[task.split], seed
    )
