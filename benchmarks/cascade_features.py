"""Speed of the cascade's features against plain scikit-image, in memory and from files to CSV."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.plain_cascade import plain_features
from core.images import Image, encode_image, read_image
from detection.cascade import Cascade, CascadeSettings
from detection.cascade_features import CascadeFeatures
from glint.parallel import limit_threads

ROUNDS = 5


def enlarged(spots: list[np.ndarray], side: int) -> list[Image]:
    return [Image(cv2.resize(spot, (side, side), interpolation=cv2.INTER_CUBIC)) for spot in spots]


def framed(spots: list[np.ndarray], side: int) -> list[Image]:
    """The spots at their own scale, with their edges continued outwards."""
    before = (side - len(spots[0])) // 2
    margins = before, side - len(spots[0]) - before
    return [Image(np.pad(spot, (margins, margins, (0, 0)), "edge")) for spot in spots]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def in_memory(title: str, images: list[Image]) -> None:
    one_mask, all_masks = CascadeFeatures(), Cascade(CascadeSettings()).extractor
    works = (
        lambda: [plain_features(image.pixels) for image in images],
        lambda: one_mask.many(images),
        lambda: all_masks.many(images),
    )
    rounds = [[cpu_seconds(work) for work in works] for _ in range(ROUNDS)]
    plain, ours, training = np.median(rounds, 0) / len(images) * 1e6
    theirs = np.array([plain_features(image.pixels) for image in images])
    objects = one_mask.unpack(np.concatenate(one_mask.many(images)), 10)
    agreement = np.corrcoef(theirs[:, 0], objects.asymmetry)[0, 1]
    print(
        f"{title:18} scikit-image {plain:6.0f} µs, Glint {ours:5.0f} µs: {plain / ours:4.1f}x "
        f"(asymmetries correlate {agreement:.3f}; "
        f"{training:.0f} µs under the {len(all_masks.masks)} masks of training)"
    )


def run(command: list[str], rows: int) -> np.ndarray:
    """Wall and CPU seconds, child processes included."""

    def clocks() -> np.ndarray:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), usage.ru_utime + usage.ru_stime])

    start = clocks()
    table = subprocess.run(command, check=True, capture_output=True).stdout
    if len(table.splitlines()) != rows + 1:
        raise RuntimeError(f"{command} did not print a row per file.")
    return clocks() - start


def from_files(images: list[Image], count: int) -> None:
    files = [encode_image(image) for image in images]
    glint = str(Path(sys.executable).with_name("glint"))
    with tempfile.TemporaryDirectory() as folder:
        for index in range(count):
            Path(folder, f"{index:06}.png").write_bytes(files[index % len(files)])
        plain = run([sys.executable, "-m", "benchmarks.plain_cascade", folder], count)
        ours = run([glint, "features", "cascade", folder], count)
    for clock, theirs, own in zip(("wall", "CPU"), plain, ours, strict=True):
        print(
            f"{count} files, {clock:4} scikit-image {theirs:6.2f} s, glint features {own:5.2f} s: "
            f"{theirs / own:4.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--files", type=int, nargs="*", default=[700, 10_000])
    arguments = parser.parse_args()
    limit_threads()  # for the child processes
    cv2.setNumThreads(1)
    threadpool_limits(1)
    spots = [read_image(path).pixels for path in sorted(arguments.data.glob("spots/*/*"))]
    in_memory("64×64, enlarged", enlarged(spots[::3], 64))
    in_memory("64×64, framed", framed(spots[::3], 64))
    in_memory("31×31", framed(spots[::3], 31))
    in_memory("200×200, enlarged", enlarged(spots[::20], 200))
    for count in arguments.files:
        from_files(enlarged(spots, 64), count)


if __name__ == "__main__":
    main()
