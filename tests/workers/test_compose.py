"""No Docker engine is needed: the file is validated, and its commands run on local servers."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import psycopg

from tests.servers import Postgres, free_port, require, running, wait_for

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = {"POSTGRES_PASSWORD": "p@ss/word", "GLINT_PUBLIC_URL": "https://glint.example.org"}


def compose_config(**variables):
    command = [require("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    env = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def test_there_is_no_default_password_and_only_the_web_port_is_published():
    assert "POSTGRES_PASSWORD" in compose_config().stderr
    services = json.loads(compose_config(**PUBLIC).stdout)["services"]
    assert [name for name, service in services.items() if service.get("ports")] == ["web"]
    assert all(service["healthcheck"] for service in services.values())


def test_the_files_own_commands_make_a_healthy_portal(tmp_path):
    services = json.loads(compose_config(**PUBLIC).stdout)["services"]
    with running(Postgres) as postgres:
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE glint")
        local = {
            "@postgres:": "@127.0.0.1:",
            "//redis:": "//127.0.0.1:",
            "0.0.0.0": "127.0.0.1",
            "5432": postgres.port,
            "6379": free_port(),
            "8000": free_port(),
        }

        def here(text):
            return re.sub("|".join(map(re.escape, local)), lambda m: str(local[m[0]]), text)

        def call(name, command):
            env = os.environ | {
                k: here(v) for k, v in services[name].get("environment", {}).items()
            }
            env["GLINT_DATA_DIR"] = str(tmp_path)
            env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
            return subprocess.Popen([here(part) for part in command], env=env, cwd=tmp_path)

        def healthy(name):
            return wait_for(
                lambda: call(name, services[name]["healthcheck"]["test"][1:]).wait() == 0
            )

        started = []
        try:
            assert healthy("postgres")
            for name in ("redis", "web", "worker"):
                started.append(call(name, services[name]["command"]))
                assert healthy(name)
            check = ["glint", "manage", "check", "--deploy", "--fail-level", "WARNING"]
            assert call("web", check).wait() == 0

            submit = "from workers.demo import add_demo; add_demo()"
            assert call("web", ["glint", "manage", "shell", "-c", submit]).wait() == 0
            with psycopg.connect(here(services["web"]["environment"]["DATABASE_URL"])) as database:
                query = "SELECT count(*) FROM jobs_job WHERE kind = 'importing' AND status = 'done'"
                assert wait_for(lambda: database.execute(query).fetchone()[0])
        finally:
            for process in reversed(started):
                process.terminate()
                process.wait(30)
