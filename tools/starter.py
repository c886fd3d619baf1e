"""Rebuild figures/starter.glint, and print its card: python -m tools.starter [DATA]"""

import numpy as np

from benchmarks.layout_accuracy import ROWS, Figures, data_folder
from core.splits import Split
from glint.model import STARTER, Model, model_path

CREDITS = [
    "biomed and clinical: from open-access articles and public collections, model-labelled.",
    "scivqa: esborisova/SciVQA, labelled by a model and validated by graduate students.",
    "citeseerx: sagnik/compoundfiguredetection, labelled by its authors.",
    "Its synthetic training figures use panel layouts marked by operators at the US National "
    "Library of Medicine (JieZou1/PanelSeg).",
]


def main() -> None:
    figures = Figures(data_folder())
    samples = figures.samples
    # This set calls most compounds of photos or diagrams single, unlike the others and Glint.
    disputed = (figures.sets == "citeseerx") & ~samples.positive & (samples.matrix[:, 0] > 2)
    folds = [Split(fold.train[~disputed[fold.train]], fold.test) for fold in figures.folds]
    notes = [
        f"Trained on {np.sum(~disputed):,} article figures. Another {disputed.sum()} from "
        "citeseerx were left out: they are labelled single, but look clearly compound to the "
        "parts fitted on synthetic figures."
    ]
    for name, held_out in figures.held_out(folds).items():
        accuracy = figures.accuracies(held_out)
        by_set = ", ".join(f"{name} {accuracy[name]:.1%}" for name in np.unique(figures.sets))
        notes.append(
            f"Accuracy {'with captions' if name == 'captions' else 'from pixels alone'}, "
            f"cross-validated by article on all {len(samples):,}: {accuracy['all']:.1%} ({by_set})."
        )
    notes.append("Its features were developed while looking at errors on these figures.")
    model = Model.train(
        "layout", ROWS["captions"].method.at({}), samples.take(np.flatnonzero(~disputed))
    )
    model.remember(figures.by_extractor)
    model.card["notes"] = notes + CREDITS
    model.save(model_path(STARTER))
    print(*model.card["notes"], sep="\n")


if __name__ == "__main__":
    main()
