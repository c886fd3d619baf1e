"""The long-running processes, and the supervisor that keeps them running."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import Error, close_old_connections, connections
from django.utils import timezone

from webapp.celery import WORK, app
from webapp.jobs.models import Chunk, Lane, Worker
from workers import runner
from workers.sweeper import sweep

Program = Callable[[], None]
GRACE_SECONDS = 5

logger = logging.getLogger(__name__)


@app.task(name=WORK)
def work(lane: str) -> None:
    close_old_connections()
    runner.work(Chunk.objects.filter(lane=lane))


def celery_worker(lane: Lane, slots: int) -> None:
    if lane == Lane.LONG:
        os.nice(5)  # pages and short jobs come first
    # A chunk that is cut off runs again, so a worker need not finish it before it stops.
    options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    app.Worker(queues=[lane], concurrency=slots, quiet=True, loglevel="ERROR", **options).start()


def supervise(slots: int, others: list[Program], ready: Program) -> None:
    """Run Celery workers and `others` until SIGINT or SIGTERM. One that dies starts again."""
    programs: list[Program] = [
        *others,
        *(partial(celery_worker, lane, slots) for lane in Lane if slots),
    ]
    name = f"{socket.gethostname()} (process {os.getpid()})"
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children = [_start(program) for program in programs]
    try:
        _keep_house(name, slots)
        ready()
        while not stopping.wait(min(2, settings.WORKER_TIMEOUT / 5)):
            for index, child in enumerate(children):
                if not child.is_alive():
                    _signal_group(child, signal.SIGKILL)
                    children[index] = _start(programs[index])
            _keep_house(name, slots)
    finally:
        _stop(children)
        with suppress(Error):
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


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        _signal_group(child, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        _signal_group(child, signal.SIGKILL)


def _signal_group(child: BaseProcess, number: int) -> None:
    assert child.pid
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)
