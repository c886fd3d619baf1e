"""The splitter on real figures, alone and behind `layout`'s cross-validated verdicts."""

import csv
from collections import defaultdict
from functools import cache

import numpy as np

from benchmarks.layout_accuracy import Figures, data_folder, held_out_scores
from figures.panels import score, split_panels, whole_box


def main() -> None:
    figures = Figures(data_folder())
    samples = figures.samples
    true_boxes = defaultdict(list)
    with (figures.folder / "panel-boxes.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            true_boxes[row["file"]].append([int(row[name]) for name in ("x0", "y0", "x1", "y1")])

    @cache
    def boxes(item: int, compound: bool, caption: str) -> np.ndarray:
        image = samples.loaders[item]()
        return split_panels(image, caption=caption) if compound else whole_box(image)

    def report(title: str, verdicts: list[tuple[int, bool]], captions: bool) -> None:
        results = defaultdict(list)
        for item, compound in verdicts:
            row, caption = figures.rows[item], samples.captions[item] if captions else ""
            own = {}
            if row["file"] in true_boxes:
                scores = score(boxes(item, compound, caption), true_boxes[row["file"]])
                own["ImageCLEF"], own["IoU 0.75"] = scores
            if not samples.positive[item]:
                own["left whole"] = not compound or len(boxes(item, compound, caption)) == 1
            elif row["panels"]:
                own["exact count"] = len(boxes(item, compound, caption)) == int(row["panels"])
            for name, value in own.items():
                results[name].append((value, figures.set_aside[item]))
        print(title)
        for name, pairs in sorted(results.items()):
            values, aside = np.array(pairs, float).T
            print(f"  {name}: {values.mean():.1%} (set aside: {values[aside > 0].mean():.1%})")

    compounds = [(item, True) for item in np.flatnonzero(samples.positive).tolist()]
    for name, held_out in held_out_scores(samples, figures.folds).items():
        verdicts = zip(held_out.items.tolist(), (held_out.scores[0] >= 0.5).tolist(), strict=True)
        report(f"{name}, told that the figure is compound", compounds, name == "captions")
        report(f"{name}, after layout's verdict", list(verdicts), name == "captions")


if __name__ == "__main__":
    main()
