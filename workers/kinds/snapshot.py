"""Freeze a dataset's labels under a name."""

from webapp.jobs.models import Job
from webapp.snapshots.services import freeze
from workers.stage import Payload, Save, Stage


def take(job: Job, payload: Payload) -> Save:
    snapshot = freeze(job.dataset, job.author)
    snapshot.name = job.params["name"]
    return snapshot.save


STAGES = [Stage("Freezing the labels", take)]
