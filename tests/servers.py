"""Real PostgreSQL and Redis servers on loopback, in a temporary folder.

`python -m tests.servers COMMAND...` runs a command with TEST_DATABASE_URL and TEST_REDIS_URL set.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET = {"stdout": subprocess.DEVNULL}


def require(program, *other_names):
    """The program's path. Without it a test skips, except in CI."""
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), os.environ["PATH"]]
    search = os.pathsep.join(map(str, folders))
    found = (shutil.which(name, path=search) for name in (program, *other_names))
    if not (path := next(filter(None, found), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def wait_for(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://glint@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--username=glint", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self.folder}/log")

    def stop(self):
        if listens(self.port):
            self._run("pg_ctl", "stop", "--mode=fast")

    def _run(self, program, *arguments):
        command = [require(program), "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, **QUIET)


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([require("redis-server"), *options], **QUIET)
        wait_for(lambda: listens(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running(server_type):
    with tempfile.TemporaryDirectory() as folder:
        server = server_type(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


if __name__ == "__main__":
    with running(Postgres) as postgres, running(Redis) as redis:
        urls = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        status = subprocess.call(sys.argv[1:], env=os.environ | urls)
    sys.exit(status)
