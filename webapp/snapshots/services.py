from collections import Counter

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from core.errors import GlintError
from glint.evaluation import group_items
from webapp import store
from webapp.datasets.models import Dataset
from webapp.jobs import services as jobs
from webapp.jobs.models import Job
from webapp.snapshots.models import LABEL_CODES, SOURCE_CODES, Snapshot

JOB_KIND = "snapshot"


@transaction.atomic
def start_snapshot(dataset: Dataset, name: str, author: User | None) -> Job:
    if dataset.snapshots.filter(name=name).exists():
        raise GlintError(f"This dataset already has a snapshot named {name}.")
    title = f"Take snapshot “{name}” of {dataset}"
    job, _ = jobs.submit(JOB_KIND, title, dataset, author, {"name": name})
    jobs.show_result_at(job, reverse("snapshots", args=[dataset.pk]))
    return job


def freeze(dataset: Dataset, author: User | None) -> Snapshot:
    """The dataset's labels as they are now, stored but not yet saved. Slow: for workers."""
    labelled = dataset.live_items.filter(label__in=LABEL_CODES)
    rows = sorted(
        labelled.values_list("name", "pk", "label", "label_source", "group_id", "fingerprint")
    )
    if not rows:
        raise GlintError("This dataset has no labelled items yet. Label some first.")
    _, ids, labels, sources, owners, fingerprints = zip(*rows, strict=True)
    ties = {group.pk: (group.name, group.patient) for group in dataset.groups.all()}
    arrays = {
        "ids": np.array(ids),
        "label_codes": np.array([LABEL_CODES.index(label) for label in labels], np.uint8),
        "source_codes": np.array([SOURCE_CODES.index(source) for source in sources], np.uint8),
        "groups": group_items(
            [ties.get(owner, ("", "")) for owner in owners],
            np.frombuffer(b"".join(fingerprints), np.uint8).reshape(len(rows), -1),
        ),
        "owners": np.array([owner or 0 for owner in owners]),
    }
    file = store.put(dataset.project_id, store.encode_arrays(arrays))
    return Snapshot(dataset=dataset, author=author, file=file, counts=Counter(labels))


def keep(snapshot: Snapshot) -> Snapshot:
    """Save it, unless the dataset already has one with the very same contents."""
    if same := snapshot.dataset.snapshots.filter(file=snapshot.file).first():
        return same
    snapshot.save()
    return snapshot
