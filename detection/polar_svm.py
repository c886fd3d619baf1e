"""`polar-svm`: an SVM on what the cascade discards."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from core.errors import GlintError
from core.method import Changes, Method
from core.samples import Samples
from core.settings import Settings
from core.svm import fit_svm, svm_decision
from detection.exposure import exposure_limit, object_flags
from detection.polar_features import AREA, CLIPPED_SHARE, FIRST_FEATURE, NAMES, PolarFeatures
from detection.sensitivity import SENSITIVITIES, tightest_threshold

FOLDS = 5
# A narrow grid: among many trials that all score well, the winner is mostly luck.
COSTS = (3.0, 30.0)
WIDTHS = (0.5, 1.0, 2.0)


class PolarSvmSettings(Settings):
    basic = ("sensitivity",)

    sensitivity: float = Field(
        0.95,
        gt=0,
        le=1,
        title="Desired sensitivity",
        description="The share of training hemozoin to detect, each scored by a model that did "
        "not see it.",
    )


class PolarSvm(Method[PolarSvmSettings]):
    """Scores lie between 0 and 1, with 0 for an empty mask. They are not probabilities."""

    settings_type = PolarSvmSettings

    @property
    def extractor(self) -> PolarFeatures:
        return PolarFeatures()

    def fit(self, train: Samples, seed: int) -> None:
        rows, positive = train.matrix, train.positive
        seen = rows[:, AREA] > 0
        counts = np.sum(seen & positive), np.sum(seen & ~positive)
        if min(counts) < 2:
            raise GlintError(
                "polar-svm needs at least 2 hemozoin objects and 2 distractors that are not blank, "
                f"and there are {counts[0]} and {counts[1]}. Label more first."
            )
        x = rows[seen, FIRST_FEATURE:].astype(float)
        # The floor keeps rounding noise in a constant feature from being magnified.
        mean, scale = x.mean(0), np.maximum(x.std(0), 1e-3)
        svm, held_out = fit_svm(
            (x - mean) / scale, positive[seen], train.groups[seen], seed, COSTS, WIDTHS, FOLDS
        )
        self.state = svm | {
            "mean": mean,
            "scale": scale,
            "held_out": _squash(held_out[positive[seen]]),
            "positives": np.array([positive.sum()]),
            "exposure_limit": np.array([exposure_limit(rows[positive, CLIPPED_SHARE])]),
        }

    def decision_function(self, samples: Samples) -> np.ndarray:
        rows = _rows(samples.features)
        x = (rows[:, FIRST_FEATURE:] - self.state["mean"]) / self.state["scale"]
        return np.where(rows[:, AREA] > 0, _squash(svm_decision(self.state, x)), 0)

    @property
    def threshold(self) -> float:
        # A new positive is one more among the training ones. Counting it makes the sensitivity
        # hold on average for new objects, where it would otherwise fall short in small datasets.
        positives = self.state["positives"].item() + 1
        return tightest_threshold(self.state["held_out"], self.settings.sensitivity, positives)

    @property
    def boundary(self) -> float:
        # The SVM's own. The threshold lies among the distractors, whose labels teach little.
        return 0.5

    def operating_points(self) -> dict[str, list[Changes]]:
        wanted = sorted({*SENSITIVITIES, self.settings.sensitivity})
        return {"": [{"sensitivity": sensitivity} for sensitivity in wanted]}

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        return list(NAMES), _rows(features)

    def flags(self, samples: Samples) -> list[str]:
        rows = _rows(samples.features)
        return object_flags(rows[:, AREA], rows[:, CLIPPED_SHARE], self.state["exposure_limit"][0])

    def summary(self) -> dict[str, str]:
        return {
            "SVM": f"cost {self.state['svm_cost'][0]:g}, gamma {self.state['svm_gamma'][0]:.3g}, "
            f"{len(self.state['svm_vectors'])} support vectors",
            "Threshold": f"score at least {self.threshold:.3f}, set on the out-of-fold scores of "
            f"{len(self.state['held_out'])} positives",
            "Over-exposed": f"over {self.state['exposure_limit'][0]:.0%} of masked pixels clipped",
        }


def _rows(features: Sequence[np.ndarray]) -> np.ndarray:
    return np.reshape(features, (-1, len(NAMES)))


def _squash(decision: np.ndarray) -> np.ndarray:
    """Into (0, 1), in order, without ever rounding to either end."""
    return 0.5 + 0.5 * decision / (1 + np.abs(decision))
