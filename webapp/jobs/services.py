import logging
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from core.errors import GlintError
from webapp.celery import WORK, app
from webapp.datasets.models import Dataset
from webapp.jobs.models import ACTIVE, Chunk, Job, Lane, Status, Worker, beat_seconds

logger = logging.getLogger(__name__)


@transaction.atomic
def submit(
    kind: str,
    title: str,
    dataset: Dataset,
    author: User | None,
    params: dict[str, Any],
    lane: Lane = Lane.SHORT,
) -> tuple[Job, bool]:
    """The job, and whether it is new: the same request, still unfinished, is not started twice.

    Call it in the transaction that creates the rows which the job fills in.
    """
    dataset.lock()
    if twin := dataset.jobs.filter(kind=kind, params=params, status__in=ACTIVE).first():
        return twin, False
    job = Job.objects.create(
        project_id=dataset.project_id,
        dataset=dataset,
        kind=kind,
        lane=lane,
        title=title[:300],
        params=params,
        author=author,
    )
    Chunk.objects.create(job=job, lane=lane, stage=0)
    wake_on_commit(lane)
    return job, True


def show_result_at(job: Job, url: str) -> None:
    job.result_url = url
    job.save(update_fields=["result_url"])


def unfinished(dataset: Dataset, *kinds: str) -> Job | None:
    """The latest job of these kinds, if a page should show it: it is under way, or has failed."""
    job = dataset.jobs.filter(kind__in=kinds).first()
    return job if job and (job.active or job.status == Status.FAILED) else None


def lock(job_id: int) -> Job:
    """Every change to a job or its chunks' number takes this lock first."""
    return Job.objects.select_for_update(no_key=True).get(pk=job_id)


@transaction.atomic
def stop(job_id: int, status: Status, error: str = "") -> None:
    """End an active job as cancelled or failed. Finished chunks stay, for a retry."""
    job = lock(job_id)
    if job.active:
        job.chunks.filter(status__in=ACTIVE).update(status=status, claim=None)
        job.status, job.error, job.finished = status, error, timezone.now()
        job.save()
        job.log(error or "Cancelled.")


def cancel(job: Job) -> None:
    stop(job.pk, Status.CANCELLED)


@transaction.atomic
def retry(job: Job) -> None:
    """Go on from where the job stopped."""
    job = lock(job.pk)
    if job.status == Status.DONE:
        raise GlintError("This job is done, so there is nothing to retry.")
    if not job.active:
        if not job.chunks.exclude(status=Status.DONE).update(status=Status.WAITING, attempts=0):
            raise GlintError("This job can't be taken up again. Start it anew.")
        job.status, job.error, job.finished = Status.WAITING, "", None
        job.stage_started = timezone.now()
        job.save()
        job.log("Trying again.")
        wake_on_commit(job.lane)


def wake_on_commit(lane: str) -> None:
    transaction.on_commit(partial(wake, lane), robust=True)


def wake(lane: str) -> None:
    """Send a message to each idle worker process that a waiting chunk could occupy."""
    chunks = Chunk.objects.filter(lane=lane)
    slots = Worker.alive().aggregate(total=Sum("slots"))["total"] or 0
    # A chunk that has missed beats may be a dead worker's; a spare message does no harm.
    lately = timezone.now() - timedelta(seconds=2 * beat_seconds())
    idle = max(0, slots - chunks.filter(status=Status.RUNNING, heartbeat__gte=lately).count())
    for _ in range(chunks.filter(status=Status.WAITING)[:idle].count()):
        try:
            app.send_task(WORK, [lane], queue=lane)
        except Exception as error:
            logger.warning("The queue can't be reached; the sweeper will try again. (%s)", error)
            return
