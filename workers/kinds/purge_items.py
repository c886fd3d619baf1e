"""Delete a dataset's archived items."""

from functools import partial

from django.template.defaultfilters import filesizeformat

from webapp.batches import batches
from webapp.datasets import purge
from webapp.jobs.models import Job
from workers.stage import Payload, Save, Stage


def plan(job: Job) -> list[Payload]:
    ids = list(purge.archived_items(job.dataset).values_list("pk", flat=True))
    purge.require_count(len(ids), job.params["count"])
    return [{"ids": batch} for batch in batches(ids, purge.BATCH)]


def delete(job: Job, payload: Payload) -> Save:
    return partial(purge.delete_archived, job.dataset, payload["ids"])


def remove_files(job: Job, payload: Payload) -> Save:
    # An earlier export may hold copies of these images.
    job.dataset.exports.exclude(file="").delete()
    return partial(job.log, f"Freed {filesizeformat(purge.free_space(job))}.")


STAGES = [
    Stage("Deleting items and their labels", delete, plan),
    Stage("Removing files", remove_files),
]
