"""`bow-svm` and `bow-knn`: the bag of visual words of Zare and Müller."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

import numpy as np
from pydantic import Field

from core.method import Extractor, State, ThresholdSettings
from core.samples import Samples
from figures.bow_codebook import (
    Codebook,
    fit_codebook,
    frequencies,
    sample_descriptors,
    word_vectors,
)
from figures.classifiers import KnnMethod, KnnSettings, SvmMethod, VectorMethod
from figures.sift import SiftExtractor


class BowSettings(ThresholdSettings):
    basic: ClassVar[tuple[str, ...]] = ("vocabulary",)

    vocabulary: int = Field(
        300,
        ge=2,
        le=2000,
        title="Vocabulary size",
        description="How many visual words the keypoints are sorted into.",
    )


class BowKnnSettings(BowSettings, KnnSettings):
    basic = ("vocabulary", "neighbours")


B = TypeVar("B", bound=BowSettings)


class BowMethod(VectorMethod[B]):
    @property
    def extractor(self) -> Extractor:
        return SiftExtractor()

    def learn_representation(self, train: Samples, seed: int) -> State:
        words = self.settings.vocabulary
        sample = train.shared(
            ("descriptor sample", seed), lambda: sample_descriptors(train.features, seed)
        )
        centres = train.shared(("codebook", words, seed), lambda: fit_codebook(sample, words, seed))
        return {"codebook": centres}

    def vectors(self, samples: Samples) -> np.ndarray:
        centres = self.state["codebook"]
        return samples.shared(
            ("word vectors", centres.tobytes()),
            lambda: word_vectors(Codebook(centres).counts(samples.features)),
        )

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        """Word frequencies under a codebook of these very figures: two tables don't compare."""
        words = self.settings.vocabulary
        names = [f"word_{word}" for word in range(words)]
        if not features:
            return names, np.zeros((0, words))
        centres = fit_codebook(sample_descriptors(features, seed=0), words, seed=0)
        return names, frequencies(Codebook(centres).counts(features))

    def flags(self, samples: Samples) -> list[str]:
        return ["" if len(descriptors) else "no keypoints" for descriptors in samples.features]


class BowSvm(BowMethod[BowSettings], SvmMethod[BowSettings]):
    """SIFT visual words and an RBF support vector machine: the paper's method."""

    settings_type = BowSettings


class BowKnn(BowMethod[BowKnnSettings], KnnMethod[BowKnnSettings]):
    """SIFT visual words and a vote of the nearest figures."""

    settings_type = BowKnnSettings
