"""`glint serve` as a real process, with its own data folder, database and broker."""

import os
import re
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from tests.servers import wait_for

GLINT = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]


def glint(*arguments, env=None):
    command = [*GLINT, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=900)


class Portal:
    def __init__(self, folder, program=GLINT, **variables):
        self.folder, self.program = folder, program
        self.env = os.environ | {"GLINT_DATA_DIR": str(folder / "data"), **variables}
        self.process = None

    def run(self, *arguments):
        return glint(*arguments, env=self.env)

    def start(self, *options):
        log = self.folder / "serve.log"
        with log.open("w") as output:
            command = [*self.program, "serve", "--port", "0", *options]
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
    """Variables that name an empty database, where the tests run on PostgreSQL."""
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield {}
        return
    name = f"glint_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield {"DATABASE_URL": urlsplit(server)._replace(path=f"/{name}").geturl()}
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def portal(tmp_path):
    """Not started yet."""
    with own_servers() as variables:
        portal = Portal(tmp_path, **variables)
        yield portal
        portal.stop()


@pytest.fixture
def lab_portal(lab, tmp_path):
    """Not started yet. It shares this process's database and files, so the ORM sees its work."""
    from webapp.installation import database  # benchmarks import this module without Django

    database.migrate()
    name, server = connection.settings_dict["NAME"], os.environ.get("TEST_DATABASE_URL")
    portal = Portal(
        tmp_path,
        GLINT_DATA_DIR=str(settings.DATA_DIR),
        DATABASE_URL=urlsplit(server)._replace(path=name).geturl()
        if server
        else f"sqlite:///{name}",
    )
    yield portal
    portal.stop()
