"""Installs download the dependencies, so these run only with --packaging, as in CI."""

import sqlite3
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.portal import Portal
from tests.servers import wait_for

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_and_a_git_url_install_and_run_outside_the_checkout(
    request, tmp_path, monkeypatch, figure_files
):
    if not request.config.getoption("--packaging"):
        pytest.skip("needs --packaging")
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    pip, glint = [tmp_path / "env/bin/pip", "--quiet"], tmp_path / "env/bin/glint"
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", "dist", ROOT], check=True)
    subprocess.run([*pip, "install", *tmp_path.glob("dist/*.whl")], check=True)

    portal = Portal(tmp_path, program=[glint], DATABASE_URL="", REDIS_URL="").start("--demo")
    try:
        assert b"Create administrator" in urllib.request.urlopen(portal.setup_url).read()
        for asset in ("glint/glint.css", "plotly/plotly.min.js", "django_htmx/htmx-2.min.js"):
            assert urllib.request.urlopen(f"{portal.url}/static/{asset}").status == 200
        database = sqlite3.connect(tmp_path / "data/glint.sqlite3")

        def jobs(condition):
            return database.execute(
                f"SELECT kind, error FROM jobs_job WHERE {condition}"
            ).fetchall()

        wait_for(lambda: not jobs("status IN ('waiting', 'running')"), 300)
        assert not jobs("status != 'done'")
        assert len(jobs("id IN (SELECT job_id FROM experiments_experiment)")) == 2
    finally:
        portal.stop()

    subprocess.run([*pip, "uninstall", "--yes", "glintlab"], check=True)
    subprocess.run([*pip, "install", f"git+{ROOT.as_uri()}"], check=True)
    verdicts = subprocess.check_output([glint, "predict", "starter", figure_files])
    assert len(verdicts.splitlines()) == 31
