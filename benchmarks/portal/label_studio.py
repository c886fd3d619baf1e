"""Label Studio Community on SQLite and loopback, with everything that phones home turned off."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.portal.site import Client, median_ms, seconds
from tests.servers import free_port, listens, wait_for

TOKEN = "benchmark-token"
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
CONFIG = """<View><Image name="image" value="$image"/><Choices name="label" toName="image">
<Choice value="hemozoin"/><Choice value="distractor"/><Choice value="gametocyte"/>
</Choices></View>"""
FILES_PER_REQUEST = 100  # its default limit


def install(environment: Path) -> Path:
    program = environment / "bin" / "label-studio"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run(
            [environment / "bin/pip", "install", "-q", "label-studio==1.23.*"], check=True
        )
    return program


def measure(program, thumbnails, labels):
    """Seconds for each piece of work; `labels` has an entry per item of the large project."""
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        options = {
            "--data-dir": folder,
            "--internal-host": "127.0.0.1",
            "--port": str(port),
            "--username": "admin@example.org",
            "--password": "a benchmark phrase",
            "--user-token": TOKEN,
        }
        command = [program, "start", "--no-browser", "--enable-legacy-api-token"]
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, *(part for option in options.items() for part in option)],
            env={"PATH": os.environ["PATH"], "HOME": folder, **QUIET},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_for(lambda: listens(port), 600)
            client = Client(f"http://127.0.0.1:{port}")
            client.get("/user/login/")
            figures = {"start": time.perf_counter() - start}
            client.session.headers["Authorization"] = f"Token {TOKEN}"
            return figures | _work(client, Path(folder), thumbnails, labels)
        finally:
            process.terminate()
            process.wait()


def _work(client, folder, thumbnails, labels):
    def new_project():
        return client.post(
            "/api/projects/", json={"title": "Bench", "label_config": CONFIG}
        ).json()["id"]

    def upload(project):
        parts = [(f"{k}.png", (f"{k}.png", data)) for k, data in enumerate(thumbnails.values())]
        for start in range(0, len(parts), FILES_PER_REQUEST):
            client.post(f"/api/projects/{project}/import", files=parts[start:][:FILES_PER_REQUEST])

    figures = {"upload": min(seconds(lambda: upload(new_project())) for _ in range(3))}
    project = new_project()
    for start in range(0, len(labels), 20_000):
        tasks = [
            {"data": {"image": f"/data/{start + k}.png"}, "annotations": [_annotation(label)]}
            for k, label in enumerate(labels[start:][:20_000])
        ]
        client.post(f"/api/projects/{project}/import", json=tasks)

    def page(number, **more):
        parameters = {"project": project, "page": number, "page_size": 100, **more}
        tasks = client.get("/api/tasks/", params=parameters).json()["tasks"]
        assert len(tasks) == 100
        return tasks

    # Without statistics, SQLite takes minutes over the filtered page.
    with sqlite3.connect(folder / "label_studio.sqlite3") as database:
        database.execute("ANALYZE")
    condition = {"filter": "filter:tasks:annotations_results", "operator": "contains"}
    condition |= {"type": "String", "value": "hemozoin"}
    query = json.dumps({"filters": {"conjunction": "and", "items": [condition]}})
    ids = (task["id"] for task in page(1))
    export = f"/api/projects/{project}/export?exportType=CSV"
    timed = {
        "first page": lambda: page(1),
        "deep page": lambda: page(len(labels) * 9 // 1000),
        "filtered": lambda: page(1, query=query),
        "label": lambda: client.post(
            f"/api/tasks/{next(ids)}/annotations/", json=_annotation("distractor")
        ),
    }
    figures |= {name: median_ms(action) / 1000 for name, action in timed.items()}
    return figures | {"export": seconds(lambda: client.get(export))}


def _annotation(label):
    choice = {"from_name": "label", "to_name": "image", "type": "choices"}
    return {"result": [choice | {"value": {"choices": [label]}}]}
