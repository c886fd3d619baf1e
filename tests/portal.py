"""`glint serve` as a real process, with its own data folder, database and broker."""

import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

GLINT = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]


def wait_for(condition, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


def glint(*arguments, env=None):
    command = [*GLINT, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


class Portal:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.env = os.environ | {"GLINT_DATA_DIR": str(folder / "data"), **variables}
        self.process = None

    def run(self, *arguments):
        return glint(*arguments, env=self.env)

    def start(self, *options):
        log = self.folder / "serve.log"
        with log.open("w") as output:
            command = [*GLINT, "serve", "--port", "0", *options]
            self.process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)

        def address():
            assert self.process.poll() is None, log.read_text()
            return re.search(r"Glint is at (\S+)", log.read_text())

        self.url = wait_for(address)[1]
        assert urllib.request.urlopen(f"{self.url}/healthz", timeout=90).read() == b"ok"
        link = re.search(r"one-time link: (\S+)", log.read_text())
        self.setup_url = link and link[1]
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)


@contextmanager
def own_servers():
    """Variables that name an empty database and broker: the defaults, unless TEST_* say more."""
    variables = {"DATABASE_URL": "", "REDIS_URL": ""}
    if redis := os.environ.get("TEST_REDIS_URL"):
        number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
        variables["REDIS_URL"] = urlsplit(redis)._replace(path=f"/{number}").geturl()
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield variables
        return
    name = f"glint_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield variables | {"DATABASE_URL": urlsplit(server)._replace(path=f"/{name}").geturl()}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def portal(tmp_path):
    """Not started yet."""
    with own_servers() as variables:
        portal = Portal(tmp_path, **variables)
        yield portal
        portal.stop()
