"""CPU time from file to verdict or to panels, beside SIFT; and how training grows."""

import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.layout_accuracy import data_folder
from core.images import Image, read_image
from core.samples import Samples
from figures.layout import Layout, LayoutSettings
from figures.panels import split_panels
from glint.model import load_model

EVERY, BATCH = 8, 32


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def main() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)
    method, sift = load_model("starter").method, cv2.SIFT.create()
    paths = sorted((data_folder() / "figures").glob("*/*COMP/*"))[::EVERY]
    compound = np.array([path.parent.name == "COMP" for path in paths])
    features = []

    def verdict(path: Path) -> None:
        features.append(method.extractor(read_image(path)))
        method.decision_function(Samples(features[-1:], [""]))

    def keypoints(path: Path) -> None:
        sift.detectAndCompute(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), None)

    def panels(path: Path) -> None:
        split_panels(read_image(path))

    # Each job takes a batch in turn, as in real use, and all meet the same load on the machine.
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    jobs = verdict, keypoints, panels
    ours, theirs, split = np.hstack(
        [[[milliseconds(partial(job, path)) for path in own] for job in jobs] for own in batches]
    )
    print(
        f"{len(paths)} figures: layout {ours.mean():.1f} ms, SIFT {theirs.mean():.1f} ms, "
        f"{theirs.sum() / ours.sum():.1f}x"
    )
    ours, split = ours[compound].mean(), split[compound].mean()
    print(f"Compounds: verdict {ours:.1f} ms, panels {split:.1f} ms, {split / ours:.2f}x")

    pixels = read_image(paths[0]).rgb8()
    for side in (200, 800, 8000):
        image = Image(cv2.resize(pixels, (side, side)))
        took = milliseconds(partial(method.extractor, image))
        print(f"Features of {side} × {side} pixels: {took:.0f} ms")

    rng, table = np.random.default_rng(0), np.stack(features)
    for count in (20, 120, 2000, 20_000):
        picks = rng.integers(len(table), size=count)
        jittered = table[picks] + rng.normal(0, 0.3 * table.std(0), (count, table.shape[1]))
        train = Samples(list(jittered), [""] * count, (), compound[picks], picks)
        seconds = milliseconds(partial(Layout(LayoutSettings()).fit, train, 0)) / 1000
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"Training on {count} jittered copies of features: {seconds:.2f} s, peak {peak:.2f} GB"
        )


if __name__ == "__main__":
    main()
