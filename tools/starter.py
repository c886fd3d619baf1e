"""Rebuild figures/starter.glint, and print its card: python -m tools.starter [DATA]"""

import numpy as np

from benchmarks.layout_accuracy import ROWS, Figures, data_folder, held_out_scores
from core.held_out import own_point
from core.images import Image
from core.samples import Samples
from core.splits import Split
from glint.model import STARTER, Model, model_path
from tools.synthetic.compose import figure
from tools.synthetic.layouts import read_layouts
from tools.synthetic.page import KINDS

DRAWN, FIRST_SEED = 1500, 3_000_000
CREDITS = [
    "biomed and clinical: from open-access articles and public collections, model-labelled.",
    "scivqa: esborisova/SciVQA, labelled by a model and validated by graduate students.",
    "citeseerx: sagnik/compoundfiguredetection, labelled by its authors.",
    "Its synthetic training figures use panel layouts marked by operators at the US National "
    "Library of Medicine (JieZou1/PanelSeg).",
]


def with_synthetic_pictures(real: Samples) -> Samples:
    """The real figures have few abutting scans and photos, too few to learn them from."""
    layouts, extractor = read_layouts(data_folder()), ROWS["pixels"].method.extractor
    drawn = (figure(FIRST_SEED + k, layouts) for k in range(DRAWN))
    pictures = [one for one in drawn if set(one.kinds) == {KINDS.index("picture")}]
    return Samples(
        [*real.features, *(extractor(Image(one.grey)) for one in pictures)],
        [*real.captions, *[""] * len(pictures)],
        positive=np.append(real.positive, [len(one.panels) > 1 for one in pictures]),
        groups=np.append(real.groups, real.groups.max() + 1 + np.arange(len(pictures))),
    )


def main() -> None:
    figures = Figures(data_folder())
    real = figures.samples
    samples = with_synthetic_pictures(real)
    # This set calls most compounds of photos or diagrams single, unlike the others and Glint.
    disputed = (figures.sets == "citeseerx") & ~real.positive & (real.matrix[:, 0] > 2)

    def training(items: np.ndarray) -> np.ndarray:
        return np.append(items[~disputed[items]], np.arange(len(real), len(samples)))

    folds = [Split(training(fold.train), fold.test) for fold in figures.folds]
    notes = [
        f"Trained on {np.sum(~disputed):,} article figures and {len(samples) - len(real)} "
        f"synthetic ones. Another {disputed.sum()} from citeseerx were left out: they are "
        "labelled single, but look clearly compound to the parts fitted on synthetic figures."
    ]
    scores = held_out_scores(samples, folds)
    for name, held_out in scores.items():
        accuracy = figures.accuracies(held_out)
        by_set = ", ".join(f"{name} {accuracy[name]:.1%}" for name in np.unique(figures.sets))
        notes.append(
            f"Accuracy {'with captions' if name == 'captions' else 'from pixels alone'}, "
            f"cross-validated by article on all {len(real):,} real figures: "
            f"{accuracy['all']:.1%} ({by_set})."
        )
    notes.append("Its features were developed while looking at errors on these figures.")
    model = Model.train(
        "layout", ROWS["captions"].method.at({}), samples.take(training(np.arange(len(real))))
    )
    model.remember(figures.by_extractor)
    model.card["notes"] = notes + CREDITS
    rates = scores["captions"].rates(own_point(model.method), real.positive, real.groups)
    model.card["held_out"] = {name: list(estimate) for name, estimate in rates.items()}
    model.card["protocol"] = "cross-validated by article, with captions"
    model.save(model_path(STARTER))
    print(*model.card["notes"], sep="\n")


if __name__ == "__main__":
    main()
