"""Fit the trees that judge cuts on synthetic figures: python -m tools.fit_cuts [DATA]"""

from collections.abc import Iterable, Iterator
from random import Random

import numpy as np

from benchmarks.layout_accuracy import data_folder
from core.method import State
from core.trees import fit_trees
from figures.layout.cuts import Cuts, find_cuts
from figures.layout.letters import find_letters
from tools.synthetic.compose import figure
from tools.synthetic.layouts import read_layouts
from tools.synthetic.page import Figure
from tools.training import on_sheet, save

FIGURES = 10_000
FIRST_SEED = 1_000_000
MOST_BOXES = 7


def right_cuts(cuts: Cuts, panels: np.ndarray) -> np.ndarray:
    """Which cuts leave panels on both sides and, give or take a few pixels, harm none.

    Where panels overlap a little, the cut that harms them least is right.
    """
    harm = np.ones(len(cuts))
    for index, (axis, start, end, _) in enumerate(cuts.places):
        low, high = panels[:, axis], panels[:, axis + 2]
        before = low + high < start + end
        if before.any() and not before.all():
            lost = np.where(before, high - end, start - low)
            harm[index] = (lost / np.maximum(high - low, 150)).max()
    return harm <= np.clip(harm.min(initial=1), 0.02, 0.1)


def examples(drawn: Figure, rng: Random) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The cuts, and which are right, of boxes met while splitting the figure correctly."""
    sheet, panels, _ = on_sheet(drawn)
    letters, waiting = find_letters(sheet), [sheet.content]
    centres = (panels[:, :2] + panels[:, 2:]) / 2
    for _ in range(MOST_BOXES):
        if not waiting:
            return
        box = waiting.pop(rng.randrange(len(waiting)))
        cuts = find_cuts(sheet, box, letters)
        own = panels[((centres > box[:2]) & (centres < box[2:])).all(1)]
        right = right_cuts(cuts, own)
        if right.any() or (len(cuts) and len(own) < 2):
            yield cuts.table, right
        if right.any():
            waiting += map(sheet.peeled, cuts.sides(rng.choice(np.flatnonzero(right).tolist())))


def gather(figures: Iterable[Figure]) -> tuple[np.ndarray, np.ndarray]:
    rng = Random(0)
    tables, right = zip(*(pair for drawn in figures for pair in examples(drawn, rng)), strict=True)
    return np.vstack(tables), np.concatenate(right)


def fit(table: np.ndarray, right: np.ndarray) -> State:
    print(f"{len(right)} cuts, {right.sum()} right")
    return fit_trees(
        table,
        right,
        seed=0,
        max_iter=250,
        learning_rate=0.1,
        max_depth=7,
        max_leaf_nodes=64,
        min_samples_leaf=40,
        l2_regularization=5,
        max_features=0.2,
        max_bins=63,
    )


def main() -> None:
    layouts = read_layouts(data_folder())
    save("cuts", fit(*gather(figure(FIRST_SEED + k, layouts) for k in range(FIGURES))))


if __name__ == "__main__":
    main()
