"""The paper's texture baselines: local binary patterns and grey-level co-occurrence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor, State, T, ThresholdSettings
from core.samples import Samples
from figures.classifiers import KnnMethod, KnnSettings, SvmMethod, VectorMethod
from figures.sift import standard_grey

# (down, across), in order around a pixel.
RING = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
LBP_SCALES = (1, 2, 4)
# Uniform patterns change between 0 and 1 at most twice around the ring.
UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | code % 2 << 7)).bit_count() <= 2]

GLCM_LEVELS = 32
GLCM_DISTANCES = (1, 2, 4)
GLCM_ANGLES = (0, 45, 90, 135)
GLCM_STATISTICS = ("contrast", "dissimilarity", "homogeneity", "energy", "correlation", "entropy")


def lbp_histogram(grey: np.ndarray) -> np.ndarray:
    """Shares of the 58 uniform patterns of 8 neighbours, then of all others (Ojala et al., 2002).

    A neighbour sets its bit when it is at least as bright as the centre.
    """
    height, width = grey.shape
    centre = grey[1:-1, 1:-1]
    codes = np.zeros(centre.shape, np.uint8)
    for bit, (down, across) in enumerate(RING):
        neighbour = grey[1 + down : height - 1 + down, 1 + across : width - 1 + across]
        codes |= (neighbour >= centre) * np.uint8(1 << bit)
    counts = np.bincount(codes.ravel(), minlength=256)[UNIFORM]
    return np.append(counts, codes.size - counts.sum()) / codes.size


def cooccurrence(levels: np.ndarray, down: int, across: int) -> np.ndarray:
    """How often two grey levels lie that far apart (down >= 0): symmetric, summing to 1."""
    height, width = levels.shape
    left, right = max(0, -across), max(0, across)
    pair = [levels[: height - down, left : width - right], levels[down:, right : width - left]]
    counts = cv2.calcHist(pair, [0, 1], None, [GLCM_LEVELS] * 2, [0, GLCM_LEVELS] * 2).astype(float)
    return (counts + counts.T) / (2 * counts.sum())


def glcm_statistics(shares: np.ndarray) -> list[float]:
    """GLCM_STATISTICS of one matrix (Haralick et al., 1973). A flat image has correlation 1."""
    first, second = np.nonzero(shares)
    share, gap = shares[first, second], np.abs(first - second)
    mean = share @ first
    variance = share @ (first - mean) ** 2
    return [
        share @ gap**2,
        share @ gap,
        share @ (1 / (1 + gap**2)),
        np.sqrt(share @ share),
        share @ ((first - mean) * (second - mean)) / variance if variance else 1,
        -share @ np.log(share),
    ]


@dataclass(frozen=True)
class LbpExtractor(Extractor):
    """Square roots of the pattern shares, at full, half and quarter size."""

    columns: ClassVar[list[str]] = [
        f"lbp_scale{scale}_{code}" for scale in LBP_SCALES for code in [*UNIFORM, "other"]
    ]

    def __call__(self, image: Image) -> np.ndarray:
        grey = standard_grey(image)
        shares = [
            lbp_histogram(cv2.resize(grey, None, fx=1 / s, fy=1 / s, interpolation=cv2.INTER_AREA))
            for s in LBP_SCALES
        ]
        return np.sqrt(np.concatenate(shares), dtype=np.float32)


@dataclass(frozen=True)
class GlcmExtractor(Extractor):
    columns: ClassVar[list[str]] = [
        f"{statistic}_{distance}px_{angle}deg"
        for distance in GLCM_DISTANCES
        for angle in GLCM_ANGLES
        for statistic in GLCM_STATISTICS
    ]

    def __call__(self, image: Image) -> np.ndarray:
        levels = standard_grey(image) // (256 // GLCM_LEVELS)
        statistics = [
            glcm_statistics(cooccurrence(levels, down * distance, across * distance))
            for distance in GLCM_DISTANCES
            for down, across in RING[: len(GLCM_ANGLES)]
        ]
        return np.array(statistics, np.float32).ravel()


class TextureMethod(VectorMethod[T]):
    """Each feature is standardised by the training figures' mean and spread."""

    texture: ClassVar[LbpExtractor | GlcmExtractor]

    @property
    def extractor(self) -> Extractor:
        return self.texture

    def learn_representation(self, train: Samples, seed: int) -> State:
        spread = train.matrix.std(0, dtype=float)
        return {"mean": train.matrix.mean(0, float), "spread": np.where(spread > 1e-6, spread, 1)}

    def vectors(self, samples: Samples) -> np.ndarray:
        features = np.reshape(samples.features, (-1, len(self.texture.columns)))
        return (features - self.state["mean"]) / self.state["spread"]

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        return self.texture.columns, np.reshape(features, (-1, len(self.texture.columns)))


class LbpSvm(TextureMethod[ThresholdSettings], SvmMethod[ThresholdSettings]):
    """Local binary patterns and an RBF support vector machine."""

    texture = LbpExtractor()


class LbpKnn(TextureMethod[KnnSettings], KnnMethod[KnnSettings]):
    """Local binary patterns and a vote of the nearest figures."""

    texture = LbpExtractor()


class GlcmSvm(TextureMethod[ThresholdSettings], SvmMethod[ThresholdSettings]):
    """Grey-level co-occurrence statistics and an RBF support vector machine."""

    texture = GlcmExtractor()


class GlcmKnn(TextureMethod[KnnSettings], KnnMethod[KnnSettings]):
    """Grey-level co-occurrence statistics and a vote of the nearest figures."""

    texture = GlcmExtractor()
