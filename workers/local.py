"""Work on a job in this command's own processes, beside any workers that are running."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import Error, connections

from core.errors import GlintError
from glint.parallel import cores
from webapp.jobs.models import Job, beat_seconds
from workers import runner
from workers.sweeper import sweep

POLL_SECONDS = 0.05
PATIENCE_SECONDS = 120


def finish(job: Job, show: Callable[[Job], None]) -> Job:
    """Return the job once it is done, failed or cancelled."""
    runner.stages_of(job)  # imported once, not in every child
    fork = multiprocessing.get_context("fork")
    children: list = []
    swept = reached = time.monotonic()
    try:
        while job.active:
            children = [child for child in children if child.is_alive()]
            for _ in range(cores() - len(children)):
                connections.close_all()
                children.append(fork.Process(target=_work, args=(job,), daemon=True))
                children[-1].start()
            time.sleep(POLL_SECONDS)
            try:
                job.refresh_from_db()
                reached = time.monotonic()
                if reached - swept > beat_seconds():
                    swept = reached
                    sweep()
            except Error:
                if time.monotonic() - reached > PATIENCE_SECONDS:
                    raise GlintError(
                        "The database is gone. Run this again once it is back."
                    ) from None
                connections.close_all()
                time.sleep(1)
            show(job)
    finally:
        for child in children:
            child.terminate()
    return job


def _work(job: Job) -> None:
    parent = multiprocessing.parent_process()
    with suppress(Error, KeyboardInterrupt):
        while parent and parent.is_alive():
            runner.work(job.chunks.all())
            time.sleep(POLL_SECONDS)
