"""Run code that may crash or hang, such as a PDF library, where that costs only its result."""

import os
import pickle
import signal
import traceback
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Crashed(Exception):
    """The message completes "It ...", such as "crashed"."""


def isolated(function: Callable[[], T], cpu_seconds: float) -> T:
    """Call it in a child process. It must leave the database alone.

    A plain fork, because multiprocessing refuses to start a child from a pool's worker.
    """
    reader, writer = os.pipe()
    if not (pid := os.fork()):
        try:
            os.close(reader)
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(function(), pipe)
            os._exit(0)
        except Exception:
            traceback.print_exc()
        finally:
            # No clean-up: it would close connections that the parent still uses.
            os._exit(1)
    try:
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            answer = pipe.read()
    except BaseException:
        os.kill(pid, signal.SIGKILL)
        raise
    finally:
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if code == -signal.SIGPROF:
        raise Crashed(f"was stopped after {cpu_seconds:g} seconds")
    if code:
        raise Crashed("crashed")
    return pickle.loads(answer)
