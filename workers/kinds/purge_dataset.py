"""Delete an archived dataset, with everything that belongs to it."""

import time
from functools import partial

from django.db import transaction

from webapp.batches import batches
from webapp.datasets import purge
from webapp.datasets.models import Dataset
from webapp.jobs import services as jobs
from webapp.jobs.models import Job, Status, beat_seconds
from workers.stage import Payload, Save, Stage


def stop_others(job: Job, payload: Payload) -> Save:
    # A cancelled purge may be retried after the dataset was restored.
    with transaction.atomic():
        purge.require_archived(job.dataset)
    others = list(purge.other_active_jobs(job.dataset))
    for other in others:
        jobs.cancel(other)
    if any(other.status == Status.RUNNING for other in others):
        # Their workers write files until a heartbeat tells them to stop.
        time.sleep(2 * beat_seconds())
    return partial(purge.require_archived, job.dataset)


def plan_items(job: Job) -> list[Payload]:
    ids = sorted(job.dataset.items.values_list("pk", flat=True))
    return [{"ids": batch} for batch in batches(ids, purge.BATCH)]


def delete_items(job: Job, payload: Payload) -> Save:
    return partial(purge.delete_items, job.dataset, payload["ids"])


def delete_the_rest(job: Job, payload: Payload) -> Save:
    purge.empty_dataset(job)
    purge.free_space(job)
    # This job's row goes with the dataset, so that waits until the runner is done with it.
    last_row = transaction.atomic(Dataset.objects.filter(pk=job.dataset_id).delete)
    return partial(transaction.on_commit, last_row)


STAGES = [
    Stage("Stopping the dataset's jobs", stop_others),
    Stage("Deleting items and their labels", delete_items, plan_items),
    Stage("Deleting experiments and files", delete_the_rest),
]
