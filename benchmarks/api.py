"""API requests through the whole Django stack, on made-up rows in a throwaway SQLite database."""

import argparse
import itertools
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import django

REQUESTS = 100


def timed(title: str, request: Callable[[], Any]) -> None:
    runs = []
    for _ in range(REQUESTS):
        cpu, wall = time.process_time(), time.perf_counter()
        assert request().status_code == 200
        runs.append((time.process_time() - cpu, time.perf_counter() - wall))
    cpu, wall = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
    print(f"  {title}: median {cpu:.1f} ms CPU, {wall:.1f} ms wall")


def measure(count: int) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from webapp.api.tokens import create_token
    from webapp.datasets.models import Item
    from webapp.datasets.services import create_dataset
    from webapp.projects.services import create_project

    user = User.objects.create(username=f"user{count}")
    dataset = create_dataset(create_project("API", user), "Rows", "objects", counts={"": count})
    items = Item.objects.bulk_create(
        Item(dataset=dataset, identity=str(n), name=f"{n}.png", width=31, height=31, score=n % 997)
        for n in range(count)
    )
    token = {"Authorization": f"Bearer {create_token(user, 'benchmark')}"}
    client, ids = Client(SERVER_NAME="localhost", headers=token), (item.pk for item in items)
    listing, label = f"/api/datasets/{dataset.pk}/items", {"label": "hemozoin"}

    def label_many() -> Any:
        body = label | {"items": list(itertools.islice(ids, 50))}
        return client.post(f"/api/datasets/{dataset.pk}/labels", body, "application/json")

    print(f"{count:,} items")
    timed("100 items", lambda: client.get(listing))
    timed("100 items, last page", lambda: client.get(listing, {"after": items[-101].pk}))
    timed("100 items by score", lambda: client.get(listing, {"sort": "-score"}))
    timed("1 label", lambda: client.put(f"/api/items/{next(ids)}/label", label, "application/json"))
    timed("50 labels", label_many)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[10_000, 100_000])
    counts = parser.parse_args().counts
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            GLINT_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="webapp.settings"
        )
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        for count in counts:
            measure(count)


if __name__ == "__main__":
    main()
