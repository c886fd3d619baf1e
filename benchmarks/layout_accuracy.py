"""`layout` on real figures: cross-validated by article, and trained on three sets of four."""

import csv
import sys
import zlib
from pathlib import Path

import numpy as np

from core.held_out import HeldOut
from core.samples import Samples
from core.splits import Split
from glint import evaluation, study
from glint.evaluation import Protocol, Row
from glint.reading import Collection

ROWS = {"pixels": Row("layout", {"use_captions": False}), "captions": Row("layout")}


def data_folder() -> Path:
    return Path(sys.argv[1] if sys.argv[1:] else "../shared/data")


class Figures:
    """The labelled figures with `layout`'s features, read and split as `glint evaluate` does."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "figures"
        collection = Collection([self.folder], "figures")
        extractor = ROWS["pixels"].method.extractor
        self.by_extractor = study.labelled_samples(collection, [extractor])
        self.samples = self.by_extractor[extractor.key]
        with (self.folder / "labels.csv").open(encoding="utf-8") as file:
            by_path = {(self.folder / row["file"]).resolve(): row for row in csv.DictReader(file)}
        self.rows = [by_path[collection.files[e.name].resolve()] for e in collection.entries]
        self.sets = np.array([row["set"] for row in self.rows])
        # No design decision has rested on these articles' figures or scores.
        self.set_aside = np.array(
            [zlib.crc32(row["article"].encode()) % 4 == 0 for row in self.rows]
        )
        labels = np.array([entry.label for entry in collection.entries])
        self.folds = evaluation.plan_splits(labels, self.samples.groups, Protocol()).splits

    def accuracies(self, held_out: HeldOut) -> dict[str, float]:
        positive, clinical = self.samples.positive, self.sets == "clinical"
        right = (held_out.scores[0] >= 0.5) == positive[held_out.items]
        parts = {
            "all": np.ones(len(positive), bool),
            **{name: self.sets == name for name in np.unique(self.sets).tolist()},
            "biomed general": np.array([row["subset"] == "general" for row in self.rows]),
            "clinical compound": clinical & positive,
            "clinical single": clinical & ~positive,
            "set aside": self.set_aside,
        }
        return {name: right[mask[held_out.items]].mean() for name, mask in parts.items()}


def held_out_scores(samples: Samples, splits: list[Split]) -> dict[str, HeldOut]:
    parts = [evaluation.score_split(list(ROWS.values()), samples, split, 0) for split in splits]
    return dict(zip(ROWS, map(HeldOut.join, zip(*parts, strict=True)), strict=True))


def calibration_error(scores: np.ndarray, positive: np.ndarray) -> float:
    """The mean gap between score and share of positives, over ten bands of score."""
    bands = np.minimum(scores * 10, 9).astype(int)
    return np.abs(np.bincount(bands, scores - positive)).sum() / len(scores)


def main() -> None:
    figures = Figures(data_folder())
    sets = figures.sets
    by_set = [
        Split(np.flatnonzero(sets != name), np.flatnonzero(sets == name))
        for name in np.unique(sets)
    ]
    rng = np.random.default_rng(0)
    few = [Split(rng.permutation(fold.train)[:20], fold.test) for fold in figures.folds]
    trials = {
        Protocol().describe(): figures.folds,
        "trained on the other sets": by_set,
        "20 labels": few,
    }
    for title, splits in trials.items():
        for name, held_out in held_out_scores(figures.samples, splits).items():
            error = calibration_error(held_out.scores[0], figures.samples.positive[held_out.items])
            parts = ", ".join(f"{k} {v:.1%}" for k, v in figures.accuracies(held_out).items())
            print(f"{title}; {name}: {parts}; calibration error {error:.3f}", flush=True)


if __name__ == "__main__":
    main()
