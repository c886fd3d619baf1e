"""Table I by Glint and by a competent script, on the same splits, each on one core."""

import argparse
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core.metrics import Estimate
from core.splits import Split
from figures.table_one import ROWS
from glint import evaluation, study
from glint.parallel import limit_threads
from glint.reading import Collection, Progress, silent


class Usage(NamedTuple):
    user: float
    system: float
    peak_gb: float

    @property
    def seconds(self) -> float:
        return self.user + self.system

    def __str__(self) -> str:
        return f"{self.seconds:.0f} CPU s ({self.system:.0f} in the kernel), {self.peak_gb:.2f} GB"


def measure(function: Callable[..., Any], *arguments: Any) -> tuple[Any, Usage]:
    """Run in a fresh process with one thread, so that its time and memory are its own."""
    limit_threads()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_usage, function, *arguments).result()


def _with_usage(function: Callable[..., Any], *arguments: Any) -> tuple[Any, Usage]:
    result = function(*arguments)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return result, Usage(usage.ru_utime, usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def run_glint(folder: Path, repeats: int, progress: Progress = silent) -> study.Study:
    """What `glint evaluate table-1` runs, less `layout`, which is not in the paper."""
    rows = [evaluation.Row(*row) for row in ROWS]
    protocol = evaluation.table_one_protocol().changed({"repeats": repeats})
    return study.evaluate(rows, Collection([folder], "figures", progress=progress), protocol)


def run_script(
    paths: list[Path], positive: np.ndarray, groups: np.ndarray, splits: list[Split]
) -> list[float]:
    from benchmarks.table_one_script import accuracies

    return accuracies(paths, positive, groups, splits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--splits", type=int, default=5)
    arguments = parser.parse_args()
    folder = arguments.data / "figures"

    ours, our_usage = measure(run_glint, folder, arguments.splits)
    print(f"Glint:  {our_usage}", flush=True)
    # The script is handed its labels, groups and splits, and pays nothing for them.
    collection = Collection([folder], "figures")
    (samples,) = study.labelled_samples(collection, []).values()
    paths = [collection.files[entry.name] for entry in collection.entries]
    theirs, usage = measure(run_script, paths, samples.positive, samples.groups, ours.plan.splits)
    print(f"Script: {usage}")
    print(
        f"{len(paths)} figures, {arguments.splits} splits: Glint is "
        f"{usage.seconds / our_usage.seconds:.1f}x as fast, or {usage.user / our_usage.user:.1f}x "
        "without the kernel's time"
    )
    for result, accuracy in zip(ours.results, theirs, strict=True):
        estimate = Estimate(result["accuracy"], *result["intervals"]["accuracy"])
        print(
            f"{result['title']:24} Glint {estimate}  AUC {result['auc']:.3f}  "
            f"script {accuracy:.1%}  {100 * (estimate.value - accuracy):+.1f} points"
        )


if __name__ == "__main__":
    main()
