"""An experiment's pages as its snapshot grows: python -m benchmarks.experiment_pages [ITEMS...]

Scores are synthetic, for two `cascade` rows and two repeats. Only the items that the pages show
get database rows, as pages look them up by key. Times are the server's CPU time.
"""

import os
import statistics
import sys
import time

import django
import numpy as np

POINTS = (20, 45, 67, 90, 110)


def fabricate(dataset, count):
    """An experiment whose last stage is real."""
    from core.held_out import HeldOut, points_of
    from core.splits import Split
    from glint.evaluation import Protocol, Row
    from tests.lab import finished
    from webapp import store
    from webapp.experiments.services import start_experiment
    from workers import parts
    from workers.kinds.experiment import STAGES

    rng = np.random.default_rng(0)
    positive, places = rng.random(count) < 0.3, np.arange(count)
    frozen = {
        "ids": places + dataset.pk * 10**8,
        "label_codes": np.where(positive, 0, 2).astype(np.uint8),
        "source_codes": np.zeros(count, np.uint8),
        "groups": places // 2000,
        "owners": places // 2000 + 1,
    }
    file = store.put(dataset.project_id, store.encode_arrays(frozen))
    rows = [Row("cascade"), Row("cascade", {"frequency": 5})]
    snapshot = dataset.snapshots.create(file=file)
    job = start_experiment(dataset, rows, Protocol(), None, snapshot=snapshot).job
    parts.write_splits(job, [Split(places[:0], places)] * 2)
    for index, row in enumerate(rows):
        points = points_of(row.method)
        curves = np.array([point.curve for point in points])
        for repeat in range(2):
            scores = 2 * positive + rng.normal(size=(curves.max() + 1, count))
            shares = [1 - point.changes["sensitivity"] for point in points]
            cuts = np.quantile(scores[0, positive], shares)[None]
            held_out = HeldOut(places, np.zeros(count, int), scores, cuts, curves)
            parts.write_scores(job, index, repeat, held_out)
    job.stage = len(STAGES) - 1
    job.save()
    job.chunks.update(stage=job.stage)
    return finished(job).experiment


def add_shown_items(dataset, result):
    from core.images import Image, preview
    from webapp.datasets.models import Item, Thumbnail
    from webapp.experiments.review import Review

    reviews = [Review(result, point) for point in POINTS]
    cases = {case.id: case.label for each in reviews for case in each.cases("fn")}
    noise = np.random.default_rng(0).integers(0, 256, (31, 31, 3), np.uint8)
    data, media_type = preview(Image(noise), 96)
    Item.objects.bulk_create(
        Item(pk=pk, dataset=dataset, identity=pk, name=pk, label=label, width=31, height=31)
        for pk, label in cases.items()
    )
    Thumbnail.objects.bulk_create(
        Thumbnail(item_id=pk, data=data, media_type=media_type) for pk in cases
    )


def measure(user, project, count):
    from tests.lab import client_for
    from webapp.datasets.services import create_dataset

    dataset = create_dataset(project, f"{count} objects", "objects", synthetic=True)
    start = time.process_time()
    experiment = fabricate(dataset, count)
    print(f"{count:,} items: summed up in {time.process_time() - start:.1f} s")
    result, client = experiment.results.first(), client_for(user)
    add_shown_items(dataset, result)
    query = f"?experiment={experiment.pk}"
    pages = {
        "experiment": f"/experiments/{experiment.pk}/?cell=fn&point={{}}",
        "operating point": f"/results/{result.pk}/point/?cell=fn&point={{}}",
        "later page of cases": f"/results/{result.pk}/point/?cell=tn&page=50&point={{}}",
        "by slide": f"/results/{result.pk}/groups/?point={{}}",
        "compare": f"/datasets/{dataset.pk}/compare/{query}",
        "overlaid ROC": f"/datasets/{dataset.pk}/compare/chart/{query}&chart=roc",
    }
    for name, url in pages.items():
        times = []
        for point in sorted(POINTS * 2):
            start = time.process_time()
            response = client.get(url.format(point), SERVER_NAME="localhost")
            times.append(time.process_time() - start)
            assert response.status_code == 200, url
        size = len(response.content) // 1000
        first, again = (1000 * statistics.median(own) for own in (times[::2], times[1::2]))
        first = 1000 * times[0] if "{}" not in url else first
        print(f"  {name}: {first:.0f} ms at first, then {again:.0f} ms, {size} kB", flush=True)


def main(counts):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.contrib.auth.models import User
    from django.db import connection

    from webapp.projects.services import create_project

    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0)
    user = User.objects.create_user("manager")
    project = create_project("Benchmark", user)
    for count in counts:
        measure(user, project, count)
    connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [20_000, 100_000, 1_000_000])
