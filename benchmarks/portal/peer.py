"""Glint beside Label Studio, in one run: python -m benchmarks.portal.peer"""

import argparse
import csv
import io
import re
import tempfile
import time
from pathlib import Path
from uuid import uuid4

from benchmarks.portal import label_studio
from benchmarks.portal.site import median_ms, print_table, read_folder, running_site, seconds
from detection.synthetic import write_objects

UPLOADED = 1000
WORK = {
    "start": ("First start, to the first page", 3),
    "upload": ("Upload 1,000 thumbnails, until they can be viewed", 2),
    "first page": ("First page of 100 items", 3),
    "deep page": ("Deep page of 100 items", 3),
    "filtered": ("Page filtered by label (Label Studio after `ANALYZE`)", 5),
    "label": ("Save one label", 3),
    "export": ("Export all rows as CSV", 30),
}


def measure_glint(files, count):
    start = time.perf_counter()
    with running_site() as site:
        figures = {"start": site.first_page_at - start}
        uploads = []
        for _ in range(3):
            dataset = site.new_dataset("objects")
            uploads.append(seconds(lambda dataset=dataset: site.upload(dataset, files)))
        site.multiply(dataset, UPLOADED, range(1, count // UPLOADED))
        gallery = f"/datasets/{dataset}/items/"

        def page(**query):
            ids = re.findall(r'data-item="(\d+)"', site.get(gallery, params=query).text)
            assert len(ids) == 100
            return list(map(int, ids))

        first = page()
        ids = iter(first)

        def label():
            change = {"key": uuid4().hex, "label": "distractor", "items": [next(ids)]}
            assert site.post(f"{gallery}change/", json=change).json()["count"] == 1

        def export():
            site.post(f"/datasets/{dataset}/exports/", data={"format": "table"})
            link = re.search(r"/exports/\d+/file/", site.wait(f"/datasets/{dataset}/exports/"))[0]
            assert site.get(link).content.count(b"\n") == count + 1

        timed = {
            "first page": page,
            "deep page": lambda: page(after=first[0] + count * 9 // 10),
            "filtered": lambda: page(label="hemozoin"),
            "label": label,
        }
        figures |= {name: median_ms(action) / 1000 for name, action in timed.items()}
        return figures | {"upload": min(uploads), "export": seconds(export)}


def shown(duration):
    return f"{duration * 1000:.1f} ms" if duration < 0.5 else f"{duration:.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument(
        "--environment",
        type=Path,
        default=Path(tempfile.gettempdir(), "label-studio"),
        help="Label Studio's virtual environment; made if it is missing",
    )
    options = parser.parse_args()
    program = label_studio.install(options.environment)
    with tempfile.TemporaryDirectory() as folder:
        write_objects(Path(folder), slides=10, per_slide=UPLOADED // 10, seed=801)
        files = read_folder(Path(folder))
    ours = measure_glint(files, options.items)
    labels = [row["label"] for row in csv.DictReader(io.StringIO(files.pop("labels.csv").decode()))]
    theirs = label_studio.measure(program, files, labels * (options.items // UPLOADED))
    print_table(
        [f"Work, with {options.items:,} items", "Label Studio", "Glint", "Ratio", "Target"],
        [
            [title, shown(theirs[k]), shown(ours[k]), f"{theirs[k] / ours[k]:.1f}x", f"{target}x"]
            for k, (title, target) in WORK.items()
        ],
    )


if __name__ == "__main__":
    main()
