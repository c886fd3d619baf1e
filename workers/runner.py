"""Claims chunks, runs them, and moves their jobs on. No chunk ever waits for another."""

import logging
from functools import partial
from importlib import import_module
from uuid import uuid4

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from webapp import store
from webapp.jobs import services
from webapp.jobs.models import Chunk, Job, Status
from webapp.middleware import explain
from workers.heartbeat import Abandoned, beating, interruptible
from workers.stage import Payload, Save, Stage
from workers.sweeper import MAX_ATTEMPTS

logger = logging.getLogger(__name__)


def stages_of(job: Job) -> list[Stage]:
    return import_module(f"workers.kinds.{job.kind}").STAGES


def work(chunks: QuerySet[Chunk], worker: str = "") -> None:
    """Run those of these chunks that wait, and any that follow, until none is left."""
    while chunk := _claim(chunks, worker):
        try:
            _run(chunk)
        except Abandoned:
            pass
        except (OperationalError, InterfaceError) as error:
            # If the database stays away this raises too, and the sweeper finds the chunk later.
            connection.close()
            again = _held(chunk).filter(attempts__lt=MAX_ATTEMPTS)
            if not again.update(status=Status.WAITING, claim=None):
                _fail(chunk, error)
        except Exception as error:
            _fail(chunk, error)


def _claim(chunks: QuerySet[Chunk], worker: str) -> Chunk | None:
    # By position, so that a new job's first chunks go before an old job's hundredth.
    waiting = chunks.filter(status=Status.WAITING).order_by("position", "pk")
    while chunk := waiting.first():
        chunk.claim = uuid4()
        if Chunk.objects.filter(pk=chunk.pk, status=Status.WAITING).update(
            status=Status.RUNNING,
            claim=chunk.claim,
            worker=worker,
            heartbeat=timezone.now(),
            attempts=F("attempts") + 1,
        ):
            return chunk
    return None


def _held(chunk: Chunk) -> QuerySet[Chunk]:
    """Empty once the job was cancelled, or the chunk was given to another worker."""
    return Chunk.objects.filter(pk=chunk.pk, claim=chunk.claim, status=Status.RUNNING)


def _run(chunk: Chunk) -> None:
    job = Job.objects.select_related("dataset", "author").get(pk=chunk.job_id)
    stages = stages_of(job)
    stage = stages[chunk.stage]
    if job.status == Status.WAITING:
        Job.objects.filter(pk=job.pk, status=Status.WAITING).update(
            status=Status.RUNNING, stage_title=stage.title, stage_count=len(stages)
        )
    with beating(_held(chunk)) as lost:
        # Saving is never interrupted: it checks the claim itself.
        with interruptible(lost):
            if stage.plan and chunk.payload is None:
                save, planned = None, list(stage.plan(job))
            else:
                save, planned = stage.run(job, chunk.payload or {}), []
        _finish(chunk, stages, save, planned)


@transaction.atomic
def _finish(chunk: Chunk, stages: list[Stage], save: Save | None, planned: list[Payload]) -> None:
    job = services.lock(chunk.job_id)
    if not _held(chunk).update(status=Status.DONE):
        return
    if save and (result := save()) is not None:
        Chunk.objects.filter(pk=chunk.pk).update(result=result)
    if chunk.payload is None:
        Chunk.objects.bulk_create(
            Chunk(job=job, lane=job.lane, stage=job.stage, position=position, payload=payload)
            for position, payload in enumerate(planned)
        )
        job.chunk_count, job.stage_started = len(planned), timezone.now()
        if planned or not stages[job.stage].plan:
            job.log(job.stage_title + (f", in {len(planned)} parts" if planned[1:] else ""))
        if planned[1:]:
            services.wake_on_commit(job.lane)
    else:
        job.chunks_done += 1
    if job.chunks_done == job.chunk_count:
        _advance(job, stages)
    job.save()


def _advance(job: Job, stages: list[Stage]) -> None:
    job.chunk_count = job.chunks_done = 0
    if job.stage + 1 < len(stages):
        job.stage += 1
        job.stage_title = stages[job.stage].title
        Chunk.objects.create(job=job, lane=job.lane, stage=job.stage)
        return
    job.status, job.finished = Status.DONE, timezone.now()
    job.chunks.all().delete()
    job.log("Done.")
    transaction.on_commit(partial(store.remove_scratch, job.scratch_name), robust=True)


@transaction.atomic
def _fail(chunk: Chunk, error: Exception) -> None:
    if not _held(chunk).exists():
        return
    if explained := explain(error):
        message = explained[0]
    elif isinstance(error, MemoryError):
        message = "The worker ran out of memory."
    else:
        logger.error("Job %s crashed", chunk.job_id, exc_info=error)
        message = (
            f"Glint hit a fault of its own ({type(error).__name__}). Nothing is lost. "
            "The server's log has the details."
        )
    services.stop(chunk.job_id, Status.FAILED, message)
