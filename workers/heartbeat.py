"""Shows that a chunk is still being worked on, and interrupts work that nobody wants."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from webapp.jobs.models import Chunk, beat_seconds


class Abandoned(BaseException):
    """The job was cancelled, or the chunk went to another worker."""


@contextmanager
def beating(held: QuerySet[Chunk]) -> Iterator[None]:
    """Raises Abandoned in the body once `held` is empty. Only for the main thread."""
    over = threading.Event()
    main = threading.get_ident()

    def interrupt(*_: object) -> None:
        # A transaction is left to end: it checks the claim itself.
        if not over.is_set() and not connection.in_atomic_block:
            raise Abandoned

    def beat() -> None:
        while not over.wait(beat_seconds()):
            try:
                if not held.update(heartbeat=timezone.now()) and not over.is_set():
                    signal.pthread_kill(main, signal.SIGUSR2)
            except Error:
                connection.close()
        connection.close()

    signal.signal(signal.SIGUSR2, interrupt)
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    except Abandoned:
        # It may have been cut off in the middle of a query.
        connection.close()
        raise
    finally:
        over.set()
