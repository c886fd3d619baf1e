"""Held-out accuracy of the object methods, on malaria fluorescence spots and synthetic slides."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from core.held_out import own_point
from core.labels import POSITIVE_LABELS
from core.metrics import Estimate, paired_difference
from detection.sensitivity import tightest_threshold
from detection.synthetic import write_objects
from glint.evaluation import Protocol, Row
from glint.reading import Collection
from glint.study import evaluate

ROWS = (
    Row("polar-svm"),
    Row("cascade"),
    Row("cascade", {"transform": "four-step"}),
    Row("cascade", {"symmetry": "angular-variance"}),
    Row("cascade", {"symmetry": "perimeter-area"}),
)


def report(title: str, folder: Path, protocol: Protocol) -> None:
    collection = Collection([folder], "objects")
    study = evaluate(ROWS, collection, protocol)
    entries = collection.entries
    positive = np.array([entry.label in POSITIVE_LABELS for entry in entries])
    groups = np.unique([entry.group or entry.name for entry in entries], return_inverse=True)[1]
    print(f"\n{title}: {len(entries)} objects, {positive.sum()} positive, {protocol.describe()}")
    right = []
    for row, held_out, result in zip(ROWS, study.held_out, study.results, strict=True):
        rates = [
            f"{name} {Estimate(result[name], *result['intervals'][name])}"
            for name in ("sensitivity", "specificity")
        ]
        print(f"{row.title:35}", *rates, f"AUC {result['auc']:.3f}", sep="  ")
        called = held_out.margins(own_point(row.method)) >= 0
        right.append(held_out.per_item(called == positive[held_out.items], len(entries)))
    held_out = study.held_out[0]
    margins, truth = held_out.margins(own_point(ROWS[0].method)), positive[held_out.items]
    cut = tightest_threshold(margins[truth], 0.95, truth.sum())
    print(
        f"{ROWS[0].title}'s ROC at 95% sensitivity: {np.mean(margins[~truth] < cut):.2%} specific"
    )
    for a, b in ((0, 1), (1, 2)):
        gain = paired_difference(right[a], right[b], groups)
        print(f"Accuracy of {ROWS[a].title} less that of {ROWS[b].title}: {gain}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    # Features and tuning grids were chosen with other seeds.
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    threadpool_limits(1)
    protocol = Protocol(seed=arguments.seed, repeats=arguments.repeats)
    report("Malaria fluorescence spots", arguments.data / "spots", protocol)
    with tempfile.TemporaryDirectory() as folder:
        write_objects(Path(folder), slides=18, per_slide=50, seed=arguments.seed)
        report("Synthetic slides", Path(folder), protocol)


if __name__ == "__main__":
    main()
