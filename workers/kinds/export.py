"""Write a dataset out as one file."""

from functools import partial
from uuid import uuid4

from webapp import store
from webapp.exports.formats import FORMATS
from webapp.exports.services import publish
from webapp.jobs.models import Job
from workers.stage import Payload, Save, Stage


def write(job: Job, payload: Payload) -> Save:
    format = FORMATS[job.export.format]
    target = store.scratch(job.scratch_name) / f"{uuid4().hex}{format.suffix}"
    try:
        format.write(job.dataset, target)
        file = store.put_file(job.project_id, target)
        return partial(publish, job.export, file, target.stat().st_size)
    finally:
        target.unlink(missing_ok=True)


STAGES = [Stage("Writing the file", write)]
