"""Mends what a dead worker or a forgetful broker leaves behind."""

from datetime import timedelta

from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from webapp import store
from webapp.imports.models import Import
from webapp.jobs import services
from webapp.jobs.models import Chunk, Lane, Status, Worker, silence_limit

MAX_ATTEMPTS = 3
ABANDONED_AFTER = timedelta(days=7)


def sweep() -> None:
    lost = Chunk.objects.filter(status=Status.RUNNING, heartbeat__lt=silence_limit())
    for pk, job_id in lost.values_list("pk", "job_id"):
        with transaction.atomic():
            job = services.lock(job_id)
            if not (chunk := lost.filter(pk=pk).first()):
                continue
            if chunk.attempts >= MAX_ATTEMPTS:
                message = (
                    f"The worker died {MAX_ATTEMPTS} times on this job, in the step "
                    f"“{job.stage_title}”. It may be running out of memory."
                )
                services.stop(job_id, Status.FAILED, message)
            elif lost.filter(pk=pk).update(status=Status.WAITING, claim=None):
                job.log("A worker stopped answering. Its part of the job will run again.")
    for lane in Lane:
        services.wake(lane)


def tidy() -> None:
    """Forget uploads that were never completed, long-dead workers and expired logins."""
    long_ago = timezone.now() - ABANDONED_AFTER
    for upload in Import.objects.filter(job=None, created__lt=long_ago):
        store.remove_scratch(upload.scratch_name)
        upload.delete()
    Worker.objects.filter(seen__lt=long_ago).delete()
    call_command("clearsessions")
