"""Shows that a chunk is still being worked on, and interrupts work that nobody wants."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.models import QuerySet
from django.utils import timezone

from webapp.jobs.models import Chunk, beat_seconds


class Abandoned(BaseException):
    """The job was cancelled, or the chunk went to another worker."""


@contextmanager
def beating(held: QuerySet[Chunk]) -> Iterator[threading.Event]:
    """Yields an event that is set once `held` is found empty."""
    over, lost = threading.Event(), threading.Event()
    main = threading.get_ident()

    def beat() -> None:
        while not over.wait(beat_seconds()):
            try:
                if not held.update(heartbeat=timezone.now()):
                    lost.set()
                    signal.pthread_kill(main, signal.SIGUSR2)
            except Error:
                connection.close()
        connection.close()

    signal.signal(signal.SIGUSR2, _ignore)
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield lost
    finally:
        over.set()


@contextmanager
def interruptible(lost: threading.Event) -> Iterator[None]:
    """Raises Abandoned in the body once `lost` is set. Only for the main thread."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A library that is half imported would stay broken, so wait for the next beat.
        importing = any("importlib" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame))
        if lost.is_set() and not importing:
            signal.signal(signal.SIGUSR2, _ignore)
            raise Abandoned

    signal.signal(signal.SIGUSR2, interrupt)
    try:
        yield
    except Abandoned:
        # Cut off in a query or a transaction, Django's connection would never work again.
        connection.close()
        del connections[DEFAULT_DB_ALIAS]
        raise
    finally:
        signal.signal(signal.SIGUSR2, _ignore)


def _ignore(number: int, frame: FrameType | None) -> None:
    pass
