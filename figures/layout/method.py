"""`layout`: compound or single, from a figure's arrangement and its caption."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from core.method import State, ThresholdMethod, ThresholdSettings
from core.samples import Samples
from core.splits import inner_folds
from core.svm import distance_blocks, squared_distances
from core.trees import sigmoid
from figures.layout.caption_cues import EXPECTED, caption_cues
from figures.layout.features import LayoutFeatures, feature_names
from figures.layout.logistic import fit_logistic, log_loss

# The kernel is measured against this many training figures, which keeps training linear.
LANDMARKS = 600
KERNEL_WIDTH = 0.5
# How far the labels may bend the first guess, in log-odds. Inner folds choose.
FREEDOMS = (1.0, 3.0, 6.0, 12.0)


class LayoutSettings(ThresholdSettings):
    basic = ("use_captions",)

    use_captions: bool = Field(
        True,
        title="Use captions",
        description="Count cues such as “(a) … (b)” and “left … right” where there is a caption.",
    )


class Layout(ThresholdMethod[LayoutSettings]):
    """Kernel logistic regression around a first guess, which is feature 0. Caption cues add to
    its calibrated log-odds."""

    settings_type = LayoutSettings

    @property
    def extractor(self) -> LayoutFeatures:
        return LayoutFeatures()

    def fit(self, train: Samples, seed: int) -> None:
        state, held_out = train.shared(("layout", seed), lambda: _fit_pixels(train, seed))
        cues = np.zeros(len(EXPECTED))
        if self.settings.use_captions:
            cues = _fit_cues(train, held_out)
        self.state = state | {"cue_weights": cues}

    def decision_function(self, samples: Samples) -> np.ndarray:
        if not len(samples):
            return np.zeros(0)
        log_odds = _terms(self.state, samples.matrix) @ self.state["weights"]
        if self.settings.use_captions:
            log_odds += _cues(samples.captions) @ self.state["cue_weights"]
        return sigmoid(log_odds)

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        return feature_names(), np.stack(features)

    def summary(self) -> dict[str, str]:
        summary = {"Compared with": f"{len(self.state['landmarks'])} training figures"}
        if self.settings.use_captions:
            factors = zip(EXPECTED, np.exp(self.state["cue_weights"]), strict=True)
            summary["Caption cues multiply the odds of compound"] = ", ".join(
                f"{name} ×{factor:.1f}" for name, factor in factors
            )
        return summary


def _standard(state: State, x: np.ndarray) -> np.ndarray:
    """Scaled so that the kernel is exp(-squared distance)."""
    scores = ((x - state["mean"]) / state["scale"]).clip(-4, 4).astype(float)
    return scores * np.sqrt(KERNEL_WIDTH / x.shape[1])


def _terms(state: State, x: np.ndarray) -> np.ndarray:
    """Per figure: its likeness to each landmark, the first guess, and 1."""
    terms = np.ones((len(x), len(state["landmarks"]) + 2))
    for rows, distances in distance_blocks(_standard(state, x), state["landmarks"].astype(float)):
        terms[rows, :-2] = np.exp(-distances)
    terms[:, -2] = x[:, 0]
    return terms


def _fit_pixels(train: Samples, seed: int) -> tuple[State, np.ndarray]:
    """The model, and each figure's calibrated log-odds from folds that it had no label in."""
    x, positive = train.matrix, train.positive
    folds = inner_folds(positive, train.groups, 4, seed)
    state = {"mean": x.mean(0), "scale": x.std(0) + 0.01}
    landmarks = _standard(state, x[np.random.default_rng(seed).permutation(len(x))[:LANDMARKS]])
    state["landmarks"] = landmarks.astype(np.float32)
    # In these coordinates, equal priors on the weights make a Gaussian process (Nyström's way).
    sizes, directions = np.linalg.eigh(np.exp(-squared_distances(landmarks, landmarks)))
    basis = directions / np.sqrt(sizes.clip(1e-4))
    terms = _terms(state, x)
    terms[:, :-2] = terms[:, :-2] @ basis

    def fitted(rows: np.ndarray | slice, freedom: float) -> np.ndarray:
        expected, spread = [0.0] * len(basis) + [0.7, 0], [freedom] * len(basis) + [0.3, 1]
        return fit_logistic(terms[rows], positive[rows], expected, spread)

    trials = {freedom: np.empty(len(x)) for freedom in FREEDOMS}
    for freedom, held_out in trials.items():
        for inner, test in folds:
            held_out[test] = terms[test] @ fitted(inner, freedom)
    freedom = min(trials, key=lambda freedom: log_loss(trials[freedom], positive))
    line = np.column_stack([trials[freedom], np.ones(len(x))])
    slope, intercept = fit_logistic(line, positive, [1, 0], [0.3, 0.3])
    weights = slope * fitted(slice(None), freedom)
    state["weights"] = np.append(basis @ weights[:-2], weights[-2:] + np.array([0, intercept]))
    return state, line @ [slope, intercept]


def _cues(captions: Sequence[str]) -> np.ndarray:
    return np.reshape([caption_cues(caption) for caption in captions], (-1, len(EXPECTED)))


def _fit_cues(train: Samples, pixel_odds: np.ndarray) -> np.ndarray:
    """Fitted on captioned figures alone. An intercept soaks up whatever merely having a caption
    goes with in this set, and is then thrown away."""
    captioned = [i for i, caption in enumerate(train.captions) if caption.strip()]
    cues = np.column_stack([_cues([train.captions[i] for i in captioned]), np.ones(len(captioned))])
    expected, spread = [*EXPECTED.values(), 0], [0.7] * len(EXPECTED) + [5]
    return fit_logistic(cues, train.positive[captioned], expected, spread, pixel_odds[captioned])[
        :-1
    ]
