"""After the demo's training: predictions and slide results."""

from detection.slide_counts import SlideSettings
from webapp.jobs.models import Job
from webapp.registry.services import start_run
from webapp.slides.services import start_report
from workers.kinds import training
from workers.stage import Payload, Save, Stage

# The demo's slides hold some two hundred red cells, where a real one holds many thousands.
SETTINGS = {"min_red_cells": 100}


def use(job: Job, payload: Payload) -> Save:
    def save() -> None:
        start_run(job.version, job.dataset, None)
        start_report(job.version, job.dataset, SlideSettings.parse(SETTINGS), None)

    return save


STAGES = [*training.STAGES, Stage("Putting the model to use", use)]
