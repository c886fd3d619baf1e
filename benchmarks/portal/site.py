"""A real `glint serve` to time, and a logged-in client for it."""

import json
import re
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import psutil
import requests

from tests.portal import Portal

PASSWORD = "a benchmark phrase"
BATCH_FILES = 250


def median_ms(action, repeats=21):
    action()
    return 1000 * statistics.median(seconds(action) for _ in range(repeats))


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@contextmanager
def peak_memory(pid):
    """Yields a list whose one entry becomes the largest process under `pid`, in MB."""
    peak, over = [0.0], threading.Event()

    def watch():
        while not over.wait(0.1):
            with suppress(psutil.Error):
                top = psutil.Process(pid)
                family = [top, *top.children(recursive=True)]
                peak[0] = max(peak[0], *(process.memory_info().rss / 1e6 for process in family))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        over.set()


class Client:
    """A new connection for each request, for Glint and its peer alike."""

    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"

    def get(self, path, **options):
        return self._checked(self.session.get(self.url + path, timeout=900, **options))

    def post(self, path, **options):
        return self._checked(self.session.post(self.url + path, timeout=900, **options))

    def _checked(self, response):
        self.session.close()  # drops the connection, and keeps the cookies
        assert response.ok, f"{response.url}: {response.status_code} {response.text[:2000]}"
        if token := self.session.cookies.get("glint_csrf"):
            self.session.headers["X-CSRFToken"] = token
        return response


class Site(Client):
    """Works as a browser does, through the pages."""

    def __init__(self, portal):
        super().__init__(portal.url)
        self.portal = portal
        setup = portal.setup_url.removeprefix(portal.url)
        self.get(setup)
        self.first_page_at = time.perf_counter()
        self.post(setup, data={"username": "admin", "password1": PASSWORD, "password2": PASSWORD})
        self.project = self.go("/", name="Benchmark")

    def go(self, path, **form):
        """Submit a form, and return the number in the address that it leads to."""
        address = self.post(path, data=form).url.removeprefix(self.url)
        return next(int(part) for part in address.split("/") if part.isdigit())

    def new_dataset(self, kind):
        name = f"{kind} {time.time_ns()}"
        return self.go(f"/projects/{self.project}/datasets/new/", name=name, kind=kind)

    def upload(self, dataset, files, **form):
        """`files` maps names to bytes. Returns once the import is done."""
        report = self.post(f"/datasets/{dataset}/imports/begin/", data=form).json()["url"]
        names = list(files)
        for start in range(0, len(names), BATCH_FILES):
            batch = names[start : start + BATCH_FILES]
            parts = [("files", ("file", files[name])) for name in batch]
            self.post(f"{report}files/", data={"names": json.dumps(batch)}, files=parts)
        self.post(f"{report}start/")
        self.wait(report)

    def wait(self, path):
        """Until the page shows no job under way. Returns the page."""
        pause = 0.05
        while 'aria-label="Progress"' in (page := self.get(path).text):
            assert "badge failed" not in page, page
            time.sleep(pause := min(0.5, pause * 1.1))
        return page

    def wait_until_idle(self):
        while re.search(
            "badge (running|waiting)", self.get(f"/projects/{self.project}/jobs/").text
        ):
            time.sleep(0.2)

    def multiply(self, dataset, originals, copies):
        call = f"multiply({dataset}, {originals}, {copies})"
        self.shell(f"from benchmarks.portal.multiply import multiply; {call}")

    def shell(self, code):
        done = self.portal.run("manage", "shell", "--verbosity=0", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def running_site(*options, **variables):
    with tempfile.TemporaryDirectory() as folder:
        portal = Portal(Path(folder), **{"DATABASE_URL": "", "REDIS_URL": ""} | variables)
        try:
            yield Site(portal.start(*options))
        finally:
            portal.stop()


def read_folder(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def print_table(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
