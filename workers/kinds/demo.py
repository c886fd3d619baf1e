"""Draw a synthetic dataset, and import it as a user would."""

from core.folders import list_files
from detection.synthetic import write_objects
from figures.demo import write_figures
from webapp import store
from webapp.imports import services as imports
from webapp.jobs.models import Job
from workers.stage import Payload, Save, Stage

METHODS = {"objects": ["cascade", "polar-svm"], "figures": ["bow-svm", "layout"]}


def draw(job: Job, payload: Payload) -> Save:
    folder = store.scratch(job.scratch_name)
    if job.dataset.kind == "objects":
        write_objects(folder, slides=12, per_slide=40, seed=0)
    else:
        write_figures(folder, articles=30, per_article=4, seed=0)
    upload = imports.begin(job.dataset, None)
    imports.add_paths(upload, list_files([folder]))

    def save() -> None:
        imports.start(upload, then_compare=METHODS[job.dataset.kind])

    return save


STAGES = [Stage("Drawing synthetic images", draw)]
