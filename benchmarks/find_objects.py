"""Recall, candidates, speed and memory of finding objects in fields."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import tifffile

from benchmarks.planted_spots import PLANTINGS, Planted, centred, found, planted_fields
from core.images import Image, read_image
from detection.find import cut_thumbnail, find_objects

Finder = Callable[[Image], np.ndarray]


def recall(data: Path, seeds: int) -> None:
    print("half      planting     clear  in cells  with burnt-out  candidates  (spots)")
    for half, name in enumerate(("tuning", "held out")):
        for planting in PLANTINGS:
            fields = [
                f for seed in range(seeds) for f in planted_fields(data, half, planting, seed)
            ]
            boxes = [find_objects(field.image) for field in fields]
            hit = np.concatenate([found(f.boxes, b) for f, b in zip(fields, boxes, strict=True)])
            in_cell = np.concatenate([field.in_cell for field in fields])
            visible = in_cell & ~np.concatenate([field.burnt_out for field in fields])
            print(
                f"{name:9} {planting:11} {hit[~in_cell].mean():6.1%} {hit[visible].mean():9.1%}"
                f" {hit[in_cell].mean():15.1%} {np.mean([len(b) for b in boxes]):11.0f}"
                f"  ({(~in_cell).sum()}, {visible.sum()}, {in_cell.sum()})"
            )


def log_boxes(image: Image, scales: int, threshold: float) -> np.ndarray:
    from skimage.feature import blob_log

    sigmas = (3, 3) if scales == 1 else (2, 5)
    blobs = blob_log(image.unit().mean(2), *sigmas, num_sigma=scales, threshold=threshold)
    centres, radii = blobs[:, 1::-1], np.sqrt(2) * blobs[:, 2:]
    return np.hstack([centres - radii, centres + radii + 1])


def speed(data: Path) -> None:
    """blob_log is spared the test of its boxes: for both, only the centre must be right."""
    fields = list(planted_fields(data, 1, "added"))
    finders: dict[str, Finder] = {"find_objects": find_objects}
    for scales in (1, 3, 10):
        for threshold in (0.1, 0.05, 0.02):
            finders[f"blob_log, {scales} scales, {threshold}"] = partial(
                log_boxes, scales=scales, threshold=threshold
            )
    print("\nfinder                      recall  candidates  CPU ms per field")
    for name, finder in finders.items():
        print(f"{name:27} {_timed(finder, fields)}")


def _timed(finder: Finder, fields: Sequence[Planted]) -> str:
    finder(fields[-1].image)
    start = time.process_time()
    boxes = [finder(field.image) for field in fields]
    seconds = (time.process_time() - start) / len(fields)
    hits = [centred(f.boxes, b).any(1)[~f.burnt_out] for f, b in zip(fields, boxes, strict=True)]
    candidates = np.mean([len(b) for b in boxes])
    return f"{np.concatenate(hits).mean():6.1%} {candidates:11.0f} {seconds * 1000:17.1f}"


def scaling(data: Path, fields: int) -> None:
    tile = read_image(data / "fields" / "001.png").pixels.astype(np.uint16) * 16
    print("\n16-bit RGB fields, read from TIFF, searched and cut, in a fresh process")
    with tempfile.TemporaryDirectory() as folder:
        for height, width, count in ((600, 800, 10), (1944, 2592, fields), (6000, 8400, 1)):
            path = Path(folder) / f"{width}.tif"
            tifffile.imwrite(path, np.tile(tile, (9, 12, 1))[:height, :width])
            with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
                seconds, objects, megabytes = pool.submit(_slide, path, count).result()
            print(
                f"{count:4} × {height * width / 1e6:4.1f} MP: {seconds * 1000:5.0f} CPU ms and "
                f"{objects} objects per field, peak {megabytes:.0f} MB"
            )


def _slide(path: Path, fields: int) -> tuple[float, int, float]:
    cv2.setNumThreads(1)
    start = time.process_time()
    for _ in range(fields):
        image = read_image(path, 12)
        thumbnails = [cut_thumbnail(image, box) for box in find_objects(image)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (time.process_time() - start) / fields, len(thumbnails), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--only", choices=("recall", "speed", "scaling"))
    parser.add_argument("--seeds", type=int, default=6, help="plantings of each field")
    parser.add_argument("--fields", type=int, default=500, help="five-megapixel fields")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.only in (None, "recall"):
        recall(args.data, args.seeds)
    if args.only in (None, "speed"):
        speed(args.data)
    if args.only in (None, "scaling"):
        scaling(args.data, args.fields)


if __name__ == "__main__":
    main()
