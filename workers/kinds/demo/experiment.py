"""After the demo's experiment: train a model."""

from functools import partial

from django.db import transaction

from webapp.experiments.models import Result
from webapp.experiments.review import Review
from webapp.jobs.models import Job
from webapp.registry.services import start_training
from workers.kinds import experiment
from workers.kinds.demo import carry_on
from workers.stage import Payload, Save, Stage


@transaction.atomic
def _train(job_id: int) -> None:
    result = Result.objects.get(experiment__job=job_id, method="polar-svm")
    version = start_training(Review(result, result.own_point), None)
    assert version.job
    carry_on(version.job)


def train(job: Job, payload: Payload) -> Save:
    # Only a finished experiment can be reviewed.
    return lambda: transaction.on_commit(partial(_train, job.pk))


STAGES = [*experiment.STAGES, Stage("Starting to train", train)]
