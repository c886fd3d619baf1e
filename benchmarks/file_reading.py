"""Processor time to read images, describe folders and write CSV, at two sizes each.

python -m benchmarks.file_reading [DATA]
"""

import io
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import PIL.Image

from core.csv_out import write_csv
from core.folders import describe_images
from core.images import read_image


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def with_pillow(path: Path) -> np.ndarray:
    return np.asarray(PIL.Image.open(path).convert("RGB"))


def read_all(reader: Callable[[Path], object], paths: list[Path]) -> None:
    for path in paths:
        reader(path)


def time_images(title: str, paths: list[Path]) -> None:
    for reader in (read_image, with_pillow):
        reader(paths[0])
        each = seconds(partial(read_all, reader, paths)) / len(paths)
        print(f"{title}, {reader.__name__}: {each * 1e6:,.0f} µs each")


def time_listing(count: int, folder: Path) -> None:
    names = [
        f"study/slide_{n // 200}/{'hemozoin' if n % 2 else 'distractor'}/{n}.png"
        for n in range(count)
    ]
    files = dict.fromkeys(names, folder)
    describe = partial(describe_images, files, "objects")
    print(f"{count:,} files in class folders: {seconds(describe):.2f} s")
    files["labels.csv"] = table = folder / "labels.csv"
    for title, written in (
        ("paths", names),
        ("names without extension", list(map(str, range(count)))),
    ):
        with table.open("w") as stream:
            rows = ((name, n % 2, f"s{n // 200}") for n, name in enumerate(written))
            write_csv(stream, ["file", "label", "slide"], rows)
        print(f"  with a table of {title}: {seconds(describe):.2f} s")


def main(data: Path) -> None:
    time_images("31 × 31 PNG", sorted(data.glob("spots/*/*.png")))
    time_images("JPEG figure", sorted(data.glob("figures/biomed/*/*.jpg"))[::5])
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000):
            time_listing(count, Path(folder))
    for count in (100_000, 1_000_000):
        rows = ((f"slide/{n}.png", "hemozoin", n / count) for n in range(count))
        spent = seconds(partial(write_csv, io.StringIO(), ["file", "label", "score"], rows))
        print(f"{count:,} CSV rows: {spent:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
