"""Overview pages, exports and dataset jobs on made-up rows, in a throwaway SQLite database."""

import argparse
import os
import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial

import django


def timed(title: str, work: Callable[[], object], repeats: int = 1) -> None:
    runs = []
    for _ in range(repeats):
        cpu, wall = time.process_time(), time.perf_counter()
        work()
        runs.append((time.process_time() - cpu, time.perf_counter() - wall))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print("  {}: {:.3f} s CPU, {:.3f} s wall; peak {:.0f} MB".format(title, *min(runs), peak))


def measure(count: int, slides: int, with_jobs: bool) -> None:
    from django.contrib.auth.models import User
    from django.db import connection, transaction
    from django.test import Client

    from webapp.datasets.models import Group, Item
    from webapp.datasets.services import create_dataset
    from webapp.jobs.models import Chunk
    from webapp.projects.services import create_project
    from workers.runner import work

    user = User.objects.create(username=f"user{count}")
    project = create_project("Benchmark", user)
    dataset = create_dataset(project, "Rows", "objects", counts={"distractor": count})
    groups = Group.objects.bulk_create(Group(dataset=dataset, name=f"S{n}") for n in range(slides))
    model = Item(dataset=dataset, width=31, height=31, label="distractor", label_source="import")
    made = {
        "identity": "n",
        "name": "'distractor/object-' || n || '.png'",
        "file": "lower(hex(randomblob(32)))",
        "fingerprint": "randomblob(32)",
        "score": "random() / 1e19",
        "group_id": f"{groups[0].pk} + n * {slides} / {count}",
    }
    fixed = [f.attname for f in Item._meta.concrete_fields if f.attname not in {"id", *made}]
    with transaction.atomic(), connection.cursor() as cursor:
        if not with_jobs:  # Fills quicker, and hides the jobs' own peak of memory.
            cursor.execute("PRAGMA cache_size = -1000000")
        cursor.execute(
            f"WITH RECURSIVE t(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM t LIMIT {count}) "
            f"INSERT INTO datasets_item ({', '.join([*made, *fixed])}) "
            f"SELECT {', '.join([*made.values(), *['%s'] * len(fixed)])} FROM t",
            [getattr(model, name) for name in fixed],
        )
    connection.close()  # which brings back the usual cache
    client, base = Client(SERVER_NAME="localhost"), f"/datasets/{dataset.pk}"
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def get(url: str) -> None:
        assert client.get(url).status_code == 200

    def job(url: str, **data: str) -> None:
        assert client.post(url, data).status_code == 302
        work(Chunk.objects.all())
        assert not Chunk.objects.exists()

    print(f"{count:,} objects on {slides:,} slides")
    timed("project home", partial(get, project.get_absolute_url()), 5)
    for page in ("", "settings/", "exports/"):
        timed(f"/{page}", partial(get, f"{base}/{page}"), 5)
    timed("CSV export", partial(job, f"{base}/exports/", format="table"))
    if with_jobs:
        timed("duplicates", partial(job, f"{base}/duplicates/"))
        for name in "ab":
            timed("snapshot", partial(job, f"{base}/snapshots/", name=name))
        new, old = dataset.snapshots.all()
        for title in ("changes", "changes again"):
            timed(title, partial(get, f"{base}/snapshots/changes/?old={old.pk}&new={new.pk}"))
        client.post(f"{base}/archive/")
        timed("purge", partial(job, f"{base}/purge/", name=dataset.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--slides", type=int, default=200)
    parser.add_argument("--jobs-up-to", type=int, default=100_000, help="items, for the slow jobs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(GLINT_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
        django.setup()
        from webapp.installation.database import migrate

        migrate()
        for count in arguments.sizes:
            measure(count, arguments.slides, count <= arguments.jobs_up_to)


if __name__ == "__main__":
    main()
