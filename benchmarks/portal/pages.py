"""Every page of a dataset, at 100,000 objects and at a million: python -m benchmarks.portal.pages

The rows are copies of 1,000 synthetic objects, with labels and predictions, 100 to a slide.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.portal.api import Api
from benchmarks.portal.site import median_ms, print_table, read_folder, running_site
from detection.synthetic import write_objects
from tests.servers import Postgres, running

ORIGINALS = 1000
GALLERY = "/datasets/{dataset}/items/"
PAGES = {
    "Project home": "/projects/{project}/",
    "Overview": "/datasets/{dataset}/",
    "Gallery": GALLERY,
    "Gallery, deep": GALLERY + "?after={deep}",
    "Gallery, one label": GALLERY + "?label=gametocyte",
    "Gallery, no match": GALLERY + "?label=unsure",
    "Gallery, by score": GALLERY + "?sort=-score",
    "Gallery, label and prediction": GALLERY + "?label=distractor&predicted=hemozoin",
    "Gallery, one slide": GALLERY + "?group=1",
    "Gallery, text search": GALLERY + "?q=nowhere",
    "Uncertain queue": "/datasets/{dataset}/uncertain/",
    "Mislabelled queue": "/datasets/{dataset}/mislabelled/",
    "Disagreements": "/datasets/{dataset}/disagreements/",
    "Agreement": "/datasets/{dataset}/agreement/",
    "Object": "/items/1/",
    "Object, see why": "/items/1/why/",
    "Dataset, see why": "/datasets/{dataset}/why/",
    "Slides": "/datasets/{dataset}/slides/",
    "Slide": "/slides/1/",
    "Snapshots": "/datasets/{dataset}/snapshots/",
    "Duplicates": "/datasets/{dataset}/duplicates/",
    "Exports": "/datasets/{dataset}/exports/",
    "Imports": "/datasets/{dataset}/imports/",
    "Settings": "/datasets/{dataset}/settings/",
    "Experiments": "/datasets/{dataset}/experiments/",
    "Experiment": "/experiments/{experiment}/",
    "Model": "/models/{version}/",
    "Predictions": "/runs/{run}/",
    "API, items": "/api/datasets/{dataset}/items?size=100",
}


def measure(files, sizes, **variables):
    """Milliseconds by page, for each size."""
    with running_site(**variables) as site:
        api, dataset = Api(site), site.new_dataset("objects")
        site.upload(dataset, files)
        experiment, result = api.experiment(dataset, "polar-svm", repeats=1)
        version = api.train(result)
        ids = {"project": site.project, "dataset": dataset, "experiment": experiment}
        ids |= {"version": version, "run": api.predict(version, dataset)}
        columns, copies = [], 1
        for size in sizes:
            site.multiply(dataset, ORIGINALS, range(copies, copies := size // ORIGINALS))
            column = []
            for pattern in PAGES.values():
                path = pattern.format(deep=size * 9 // 10, **ids)
                client, path = (api, path[4:]) if path.startswith("/api") else (site, path)
                column.append(median_ms(lambda client=client, path=path: client.get(path), 7))
            columns.append(column)
        return columns


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000, help="and ten times that")
    parser.add_argument("--database", choices=["sqlite", "postgresql"], action="append")
    options = parser.parse_args()
    sizes = [options.items, 10 * options.items]
    with tempfile.TemporaryDirectory() as folder:
        write_objects(Path(folder), slides=10, per_slide=ORIGINALS // 10, seed=802)
        files = read_folder(Path(folder))
    for database in options.database or ["sqlite", "postgresql"]:
        if database == "sqlite":
            small, large = measure(files, sizes)
        else:
            with running(Postgres) as postgres:
                small, large = measure(files, sizes, DATABASE_URL=postgres.url)
        print_table(
            [f"Page, on {database}", *(f"{size:,}, ms" for size in sizes), "Ratio"],
            [
                [name, f"{a:.0f}", f"{b:.0f}", f"{b / a:.1f}"]
                for name, a, b in zip(PAGES, small, large, strict=True)
            ],
        )


if __name__ == "__main__":
    main()
