"""The examples of docs/api.md, as they stand there, against `glint serve`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from glint.model import load_model
from tests.servers import require
from webapp.api.tokens import create_token
from webapp.datasets.models import Dataset

DOCS = (Path(__file__).resolve().parents[2] / "docs/api.md").read_text()


def test_the_examples_run(lab, lab_portal, object_files, tmp_path):
    require("curl")
    require("jq")
    shutil.copytree(object_files, tmp_path / "objects")
    shutil.make_archive(tmp_path / "objects", "zip", object_files)
    url, token = lab_portal.start().url, create_token(lab.viewer, "docs")
    env = os.environ | {"GLINT_URL": url, "GLINT_TOKEN": token, "no_proxy": "127.0.0.1"}

    def run(language, *command):
        script = "\n".join(re.findall(rf"```{language}\n(.*?)```", DOCS, re.DOTALL))
        done = subprocess.run(
            [*command, script], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert '["viewer","unsure","person"]' in run("sh", "bash", "-euo", "pipefail", "-c")
    may = Dataset.objects.get(name="May")
    original = object_files / may.items.get(label="unsure").name.rpartition("/")[2]
    assert may.item_count == 150
    assert (tmp_path / "item.png").read_bytes() == original.read_bytes()

    assert "150 predictions" in run("python", sys.executable, "-c")
    table = (tmp_path / "table.csv").read_text()
    assert len(table.splitlines()) == 151 and "unsure" not in table
    assert load_model(tmp_path / "model.glint").name == "cascade"
