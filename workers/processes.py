"""The long-running processes, and the supervisor that keeps them running."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.process import BaseProcess

from celery.exceptions import SecurityWarning
from django.db import Error, close_old_connections, connections
from django.db.models import F
from django.utils import timezone

from webapp.celery import WORK, app
from webapp.jobs.models import Chunk, Lane, Status, Worker, beat_seconds
from workers import runner
from workers.sweeper import sweep, tidy

Program = Callable[[], None]
GRACE_SECONDS = 5
TIDY_SECONDS = 600

logger = logging.getLogger(__name__)


@app.task(name=WORK)
def work(lane: str) -> None:
    close_old_connections()
    try:
        runner.work(Chunk.objects.filter(lane=lane), app.conf.worker_name)
    except Error as error:
        logger.warning("The database can't be reached: %s", error)


def celery_worker(lane: Lane) -> None:
    """One process, one chunk at a time. Celery's own pool is not used: a child killed while it
    holds the pool's lock leaves the others waiting for ever."""
    if lane == Lane.LONG:
        os.nice(5)  # pages and short jobs come first
    # Messages are JSON, so Celery's warning about running pickles as root doesn't apply.
    warnings.simplefilter("ignore", SecurityWarning)
    options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    app.Worker(
        queues=[lane], pool="solo", concurrency=1, quiet=True, loglevel="WARNING", **options
    ).start()


def supervise(slots: int, others: list[Program], ready: Program) -> None:
    """Run Celery workers and `others` until SIGINT or SIGTERM. One that dies starts again."""
    workers: list[Program] = [partial(celery_worker, lane) for lane in Lane]
    programs = others + workers * slots
    name = app.conf.worker_name = f"{socket.gethostname()} (process {os.getpid()})"
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children = [_start(program) for program in programs]
    try:
        _keep_house(name, slots)
        ready()
        tidied = time.monotonic()
        while not stopping.wait(beat_seconds()):
            for index, child in enumerate(children):
                if not child.is_alive():
                    _signal_group(child, signal.SIGKILL)
                    children[index] = _start(programs[index])
            _keep_house(name, slots)
            if time.monotonic() - tidied > TIDY_SECONDS:
                tidied = time.monotonic()
                with suppress(Error):
                    tidy()
    finally:
        # A chunk that is cut off runs again, so only requests in flight get time to finish.
        _stop(children[len(others) :], signal.SIGKILL)
        _stop(children[: len(others)], signal.SIGTERM)
        with suppress(Error):
            Chunk.objects.filter(status=Status.RUNNING, worker=name).update(
                status=Status.WAITING, claim=None, attempts=F("attempts") - 1
            )
            Worker.objects.filter(name=name).delete()


def _keep_house(name: str, slots: int) -> None:
    try:
        if slots:
            Worker.objects.update_or_create(
                name=name, defaults={"slots": slots, "seen": timezone.now()}
            )
        sweep()
    except Error as error:
        logger.warning("The database can't be reached: %s", error)
        connections.close_all()


def _start(program: Program) -> BaseProcess:
    connections.close_all()  # a connection must not cross a fork
    child = multiprocessing.get_context("fork").Process(target=_child, args=(program, os.getpid()))
    child.start()
    return child


def _child(program: Program, supervisor: int) -> None:
    """Its own process group lets the supervisor, and only it, stop the child with its children."""
    os.setpgid(0, 0)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)

    def die_with_supervisor() -> None:
        while os.getppid() == supervisor:
            time.sleep(0.5)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=die_with_supervisor, daemon=True).start()
    program()


def _stop(children: list[BaseProcess], number: int) -> None:
    for child in children:
        _signal_group(child, number)
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        _signal_group(child, signal.SIGKILL)


def _signal_group(child: BaseProcess, number: int) -> None:
    assert child.pid
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)
