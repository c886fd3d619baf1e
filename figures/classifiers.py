"""The paper's two classifiers, for any representation that makes a figure one vector."""

from abc import abstractmethod
from typing import ClassVar, TypeVar

import numpy as np
from pydantic import Field

from core.knn import fit_knn, knn_margin, knn_votes
from core.method import State, T, ThresholdMethod, ThresholdSettings
from core.samples import Samples
from core.settings import Settings
from core.svm import solve_svm, svm_decision, tune_svm


class KnnSettings(ThresholdSettings):
    basic: ClassVar[tuple[str, ...]] = ("neighbours",)

    neighbours: int = Field(
        9,
        ge=1,
        le=99,
        title="Neighbours",
        description="How many of the most similar training figures vote.",
    )


K = TypeVar("K", bound=KnnSettings)


class VectorMethod(ThresholdMethod[T]):
    """A representation (`learn_representation`, `vectors`) joined to a classifier (the rest)."""

    @abstractmethod
    def learn_representation(self, train: Samples, seed: int) -> State: ...

    @abstractmethod
    def vectors(self, samples: Samples) -> np.ndarray:
        """One row per figure, to be compared by Euclidean distance."""

    @abstractmethod
    def learn_classifier(self, train: Samples, seed: int) -> State: ...

    @abstractmethod
    def margin(self, vectors: np.ndarray) -> np.ndarray:
        """Continuous, and above zero on the compound side of the natural boundary."""

    def fit(self, train: Samples, seed: int) -> None:
        self.state = self.learn_representation(train, seed)
        self.state |= self.learn_classifier(train, seed)


class SvmMethod(VectorMethod[T]):
    """Scores are the SVM's decision values squeezed into (0, 1), not probabilities."""

    settings_type: ClassVar[type[Settings]] = ThresholdSettings

    def learn_classifier(self, train: Samples, seed: int) -> State:
        vectors = self.vectors(train)
        cost, gamma, _ = tune_svm(vectors, train.positive, train.groups, seed)
        return solve_svm(vectors, train.positive, cost, gamma)

    def margin(self, vectors: np.ndarray) -> np.ndarray:
        return svm_decision(self.state, vectors)

    def decision_function(self, samples: Samples) -> np.ndarray:
        return (1 + np.tanh(self.margin(self.vectors(samples)))) / 2

    def summary(self) -> dict[str, str]:
        return {
            "SVM cost (C)": f"{self.state['svm_cost'][0]:g}",
            "Kernel width (gamma)": f"{self.state['svm_gamma'][0]:.3g}",
            "Support vectors": str(len(self.state["svm_weights"])),
        }


class KnnMethod(VectorMethod[K]):
    """Scores are the share of neighbours that are compound."""

    settings_type: ClassVar[type[Settings]] = KnnSettings

    def learn_classifier(self, train: Samples, seed: int) -> State:
        return fit_knn(self.vectors(train), train.positive, self.settings.neighbours)

    def margin(self, vectors: np.ndarray) -> np.ndarray:
        return knn_margin(self.state, vectors, self.settings.neighbours)

    def decision_function(self, samples: Samples) -> np.ndarray:
        return knn_votes(self.state, self.vectors(samples), self.settings.neighbours)

    def summary(self) -> dict[str, str]:
        return {"Figures that can vote": str(len(self.state["knn_positive"]))}
