"""`layout`: compound or single, from a figure's arrangement and its caption."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from core.method import ThresholdMethod, ThresholdSettings
from core.samples import Samples
from core.svm import fit_svm, svm_decision
from core.trees import sigmoid
from figures.layout.features import LayoutFeatures, feature_names


class LayoutSettings(ThresholdSettings):
    basic = ("use_captions",)

    use_captions: bool = Field(
        True,
        title="Use captions",
        description="Count cues such as “(a) … (b)” and “left … right” where there is a caption.",
    )


class Layout(ThresholdMethod[LayoutSettings]):
    settings_type = LayoutSettings

    @property
    def extractor(self) -> LayoutFeatures:
        return LayoutFeatures()

    def fit(self, train: Samples, seed: int) -> None:
        from sklearn.linear_model import LogisticRegression

        x = train.matrix
        mean, scale = x.mean(0), x.std(0) + 1e-3
        svm, held_out = fit_svm((x - mean) / scale, train.positive, train.groups, seed)
        line = LogisticRegression().fit(held_out[:, None], train.positive)
        self.state = svm | {
            "mean": mean,
            "scale": scale,
            "line": np.append(line.coef_, line.intercept_),
        }

    def decision_function(self, samples: Samples) -> np.ndarray:
        state = self.state
        margin = svm_decision(state, (samples.matrix - state["mean"]) / state["scale"])
        return sigmoid(margin * state["line"][0] + state["line"][1])

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        return feature_names(), np.stack(features)
