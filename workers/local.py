"""Work on a job in this command's own processes, beside any workers that are running."""

import multiprocessing
import time
from collections.abc import Callable

from django.db import connections

from glint.parallel import cores
from webapp.jobs.models import Job
from workers import runner
from workers.sweeper import sweep

POLL_SECONDS = 0.05


def finish(job: Job, show: Callable[[Job], None] = lambda job: None) -> Job:
    """Return the job once it is done, failed or cancelled."""
    runner.stages_of(job)  # imported once, not in every child
    connections.close_all()
    fork = multiprocessing.get_context("fork")
    helpers: list = []
    swept = time.monotonic()
    try:
        while job.active:
            helpers = [helper for helper in helpers if helper.is_alive()]
            for _ in range(cores() - len(helpers)):
                connections.close_all()
                helpers.append(fork.Process(target=_help, args=(job,), daemon=True))
                helpers[-1].start()
            time.sleep(POLL_SECONDS)
            if time.monotonic() - swept > 2:
                sweep()
                swept = time.monotonic()
            job.refresh_from_db()
            show(job)
    finally:
        for helper in helpers:
            helper.terminate()
    return job


def _help(job: Job) -> None:
    parent = multiprocessing.parent_process()
    while job.active and parent and parent.is_alive():
        runner.work(job.chunks.all())
        time.sleep(POLL_SECONDS)
        job.refresh_from_db(fields=["status"])
