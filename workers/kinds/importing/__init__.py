"""Staged files to items. A bad file goes in the report, and doesn't stop the rest."""

import os

from glint.evaluation import Protocol, Row
from webapp import store
from webapp.experiments.services import start_experiment
from webapp.jobs.models import Job
from webapp.registry.services import start_run
from workers.kinds.importing import articles, fields, images, listing
from workers.stage import Payload, Save, Stage


def finish(job: Job, payload: Payload) -> Save:
    # Before the sync, which would make the staged copies slow to delete.
    store.remove_scratch(job.upload.scratch_name)
    # Once for all the files, rather than once for each: "done" must survive a power cut.
    os.sync()

    def save() -> None:
        dataset = job.dataset
        if dataset.default_model and dataset.live_items.filter(score=None).exists():
            start_run(dataset.default_model, dataset, job.author, after_import=job.upload.pk)
        if rows := [Row(name) for name in job.params["then_compare"]]:
            start_experiment(dataset, rows, Protocol(), job.author)

    return save


STAGES = [
    Stage("Listing files", listing.make_listing),
    Stage("Reading images", images.read, images.plan),
    Stage("Reading dim 16-bit images", images.read, images.plan_dim),
    *fields.STAGES,
    *articles.STAGES,
    Stage("Finishing", finish),
]
