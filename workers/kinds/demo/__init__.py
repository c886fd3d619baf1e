"""Draw a synthetic dataset, and import it as a user would.

The dark-field demo goes on to labels, an experiment, a model and slide results. Each of those jobs
is the ordinary one with a last stage, from this package, that starts the next.
"""

from core.folders import list_files
from detection.synthetic import write_slides
from figures.demo import write_figures
from webapp import store
from webapp.imports import services as imports
from webapp.jobs.models import Job
from workers.stage import Payload, Save, Stage

SLIDES, FIELDS_PER_SLIDE = 12, 3


def carry_on(job: Job, **params: object) -> None:
    """Call it in the transaction that submits the job."""
    job.kind, job.params = f"demo.{job.kind}", job.params | params
    job.save(update_fields=["kind", "params"])


def draw(job: Job, payload: Payload) -> Save:
    folder, dark_field = store.scratch(job.scratch_name), job.dataset.kind == "objects"
    if dark_field:
        truth = write_slides(folder, SLIDES, FIELDS_PER_SLIDE, seed=0)
    else:
        write_figures(folder, articles=30, per_article=4, seed=0)
    upload = imports.begin(job.dataset, None, as_fields=dark_field)
    imports.add_paths(upload, list_files([folder]))

    def save() -> None:
        if dark_field:
            carry_on(imports.start(upload), truth=[vars(drawn) for drawn in truth])
        else:
            imports.start(upload, then_compare=["bow-svm", "layout"])

    return save


STAGES = [Stage("Drawing synthetic images", draw)]
