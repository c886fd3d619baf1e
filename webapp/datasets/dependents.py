"""What a purge would take with it, to be said before anyone confirms it."""

from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from webapp.datasets.models import Dataset
from webapp.datasets.purge import archived_items, other_active_jobs
from webapp.jobs.models import Job
from webapp.registry.models import ModelVersion
from webapp.snapshots.models import Snapshot


class Dependents(NamedTuple):
    items: int
    snapshots: list[Snapshot]
    experiments: QuerySet
    # Trained on the data. They outlast it.
    versions: QuerySet[ModelVersion]
    jobs: QuerySet[Job]


def of_dataset(dataset: Dataset) -> Dependents:
    return Dependents(
        dataset.item_count + archived_items(dataset).count(),
        list(dataset.snapshots.exclude(name="")),
        dataset.experiments.all(),
        ModelVersion.objects.filter(snapshot__dataset=dataset).exclude(file=""),
        other_active_jobs(dataset),
    )


def of_archived_items(dataset: Dataset) -> Dependents:
    ids = np.fromiter(archived_items(dataset).values_list("pk", flat=True), int)
    holding = [
        snapshot.pk
        # One at a time, as each keeps its arrays once they are read.
        for snapshot in dataset.snapshots.iterator(1)
        if len(ids) and np.isin(ids, snapshot.frozen.ids).any()
    ]
    return Dependents(
        len(ids),
        list(dataset.snapshots.filter(pk__in=holding).exclude(name="")),
        dataset.experiments.filter(snapshot__in=holding),
        ModelVersion.objects.filter(snapshot__in=holding).exclude(file=""),
        other_active_jobs(dataset),
    )
