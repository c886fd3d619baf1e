"""How Table I's time and memory grow up to the paper's 20,000 figures, on augmented figures."""

import argparse
import csv
import itertools
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.table_one import measure, run_glint
from core.images import read_image
from figures.sift import standard_grey
from glint.reading import Collection


def augment(grey: np.ndarray, squash: float, rng: np.random.Generator) -> np.ndarray:
    """Trim the edges, stretch, perhaps mirror, and change the contrast."""
    height, width = grey.shape
    top, bottom, left, right = (rng.uniform(0, 0.06, 4) * np.repeat(grey.shape, 2)).astype(int)
    trimmed = grey[top : height - bottom, left : width - right][:, :: rng.choice([1, -1])]
    size = width, max(1, round(height * rng.uniform(0.85, 1.15) / squash))
    tones = 255 * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4)
    return cv2.LUT(cv2.resize(trimmed, size, interpolation=cv2.INTER_AREA), tones.astype(np.uint8))


def write_augmented(source: Path, folders: dict[int, Path], squash: float) -> None:
    """Fill each folder with that many figures. Copies keep their original's article."""
    collection = Collection([source], "figures")
    collection.keep_labelled()
    entries, rng = collection.entries, np.random.default_rng(0)
    greys = [standard_grey(read_image(collection.files[entry.name])) for entry in entries]
    for count, folder in folders.items():
        folder.mkdir()
        with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["file", "label", "article"])
            originals = itertools.cycle(rng.permutation(len(entries)))
            for number, index in enumerate(itertools.islice(originals, count)):
                cv2.imwrite(folder / f"{number}.jpg", augment(greys[index], squash, rng))
                table.writerow([f"{number}.jpg", entries[index].label, entries[index].group])


def timed(steps: Iterable[Any], total: int, title: str) -> Iterator[Any]:
    start = time.process_time()
    yield from steps
    print(f"  {title}: {time.process_time() - start:.0f} CPU s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 20_000])
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument(
        "--squash", type=float, default=1, help="Divide heights by this: quicker, fewer keypoints."
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {count: Path(scratch, str(count)) for count in arguments.sizes}
        # In a process of its own, because a child's peak memory starts from its parent's.
        measure(write_augmented, arguments.data / "figures", folders, arguments.squash)
        for count, folder in folders.items():
            print(f"{count} augmented figures, {arguments.splits} splits", flush=True)
            _, usage = measure(run_glint, folder, arguments.splits, timed)
            print(f"  In all: {usage}", flush=True)


if __name__ == "__main__":
    main()
