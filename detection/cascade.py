"""`cascade`: the hemozoin paper's classifier, radial symmetry and then colour."""

from collections.abc import Sequence
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from core.method import Changes, Method
from core.samples import Samples
from core.settings import Settings
from detection.cascade_features import COLUMNS, MAX_FREQUENCY, CascadeFeatures, Measurements
from detection.cascade_training import train_stages
from detection.clusters import Clusters
from detection.exposure import EMPTY_MASK, exposure_limit, object_flags
from detection.mask import DEFAULT_MASK, MaskSetting
from detection.polar import Transform
from detection.sensitivity import SENSITIVITIES
from detection.stages import Stages, colour_distance
from detection.symmetry import Measure

# What training chooses from. The defaults come first, and so win ties.
ALPHAS = (DEFAULT_MASK.alpha, 0.25, 0.75)
MID_VALUES = (DEFAULT_MASK.mid_value, 0.05, 0.1, 0.2, 0.7)
FFT_SENSITIVITIES = (1.0, 0.98, 0.95, 0.9)
TABLE_COLUMNS = ("asymmetry", "hue", "purity", "area", "clipped_share")


class CascadeSettings(Settings):
    basic = ("fft_sensitivity", "sensitivity")

    fft_sensitivity: float = Field(
        0.98,
        gt=0,
        le=1,
        title="Desired FFT sensitivity",
        description="The share of training hemozoin that the symmetry stage must let through.",
    )
    sensitivity: float = Field(
        0.95,
        gt=0,
        le=1,
        title="Desired overall sensitivity",
        description="The share of training hemozoin that must pass both stages.",
    )
    alpha: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Mask alpha",
        description="Where the mask cuts, from the background (0) to the mid value (1). "
        "Left empty, training picks it.",
    )
    mid_value: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Mask mid value",
        description="A brightness above that of red cells, as a share of white. "
        "Left empty, training picks it.",
    )
    frequency: int = Field(
        10,
        ge=1,
        le=MAX_FREQUENCY,
        title="Frequency n",
        description="Asymmetry is the share of the angular spectrum from 1 to n.",
    )
    clusters: int | None = Field(
        None,
        ge=1,
        le=2,
        title="Colour clusters",
        description="One or two clusters of hemozoin colour. Left empty, training picks.",
    )
    transform: Transform = Field(
        "direct",
        title="Polar transform",
        description="Sample the polar grid directly, or follow the paper's slower four steps.",
    )
    symmetry: Measure = Field(
        "fft",
        title="Symmetry measure",
        description="What the first stage measures. The paper uses the FFT and names the others.",
    )

    @model_validator(mode="after")
    def _check_pair(self) -> Self:
        if self.sensitivity > self.fft_sensitivity:
            raise ValueError(
                f"The overall sensitivity ({self.sensitivity:g}) can't exceed the FFT sensitivity "
                f"({self.fft_sensitivity:g}): colour never brings back what the first stage "
                "rejects. Lower sensitivity or raise fft_sensitivity."
            )
        return self


class Cascade(Method[CascadeSettings]):
    settings_type = CascadeSettings
    table_changes: ClassVar[Changes] = DEFAULT_MASK._asdict()

    @property
    def masks(self) -> tuple[MaskSetting, ...]:
        """The masks that training chooses from."""
        alpha, mid_value = self.settings.alpha, self.settings.mid_value
        alphas = ALPHAS if alpha is None else [alpha]
        mid_values = MID_VALUES if mid_value is None else [mid_value]
        return tuple(MaskSetting(*pair) for pair in product(alphas, mid_values))

    @property
    def mask(self) -> MaskSetting:
        """The mask that training chose; before training, the default."""
        return MaskSetting(*self.state["mask"].tolist()) if self.state else self.masks[0]

    @property
    def extractor(self) -> CascadeFeatures:
        """Measures under every candidate mask until training has chosen one."""
        masks = (self.mask,) if self.state else self.masks
        return CascadeFeatures(masks, self.settings.transform, self.settings.symmetry)

    @property
    def stages(self) -> Stages:
        state = self.state
        clusters = Clusters(state["means"], state["covariances"])
        return Stages(clusters, state["asymmetries"], state["distances"], state["positives"].item())

    def measurements(self, samples: Samples) -> Measurements:
        """Under `mask`, from features extracted either before or after training."""
        return self._by_mask(samples)[self.mask]

    def _by_mask(self, samples: Samples) -> dict[MaskSetting, Measurements]:
        matrix = samples.matrix if len(samples) else np.zeros((0, 1, COLUMNS))
        masks = self.masks if matrix.shape[1] > 1 else (self.mask,)
        unpack, frequency = self.extractor.unpack, self.settings.frequency
        return {mask: unpack(matrix[:, row], frequency) for row, mask in enumerate(masks)}

    def fit(self, train: Samples, seed: int) -> None:
        masks, by_mask = zip(*self._by_mask(train).items(), strict=True)
        positive = train.positive
        best, stages = train_stages(by_mask, positive, train.groups, self.settings.clusters, seed)
        mask, objects = masks[best], by_mask[best]
        self.state = {
            "mask": np.array(mask, float),
            "means": stages.clusters.means,
            "covariances": stages.clusters.covariances,
            "asymmetries": stages.asymmetries,
            "distances": stages.distances,
            "positives": np.array([stages.positives]),
            "exposure_limit": np.array([exposure_limit(objects.clipped_share[positive])]),
        }

    def decision_function(self, samples: Samples) -> np.ndarray:
        return self.stages.scores(self.measurements(samples), self.settings.fft_sensitivity)

    @property
    def threshold(self) -> float:
        return self.stages.threshold(self.settings.fft_sensitivity, self.settings.sensitivity)

    def operating_points(self) -> dict[str, list[Changes]]:
        overall = sorted({*SENSITIVITIES, self.settings.sensitivity, self.settings.fft_sensitivity})
        return {
            f"FFT sensitivity {fft:g}": [
                {"fft_sensitivity": fft, "sensitivity": both} for both in overall if both <= fft
            ]
            for fft in sorted({*FFT_SENSITIVITIES, self.settings.fft_sensitivity}, reverse=True)
        }

    def feature_table(self, features: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
        objects = self.measurements(Samples(features, ()))
        columns = [getattr(objects, name) for name in TABLE_COLUMNS]
        return list(TABLE_COLUMNS), np.stack(columns, 1)

    def flags(self, samples: Samples) -> list[str]:
        objects = self.measurements(samples)
        return object_flags(objects.area, objects.clipped_share, self.state["exposure_limit"][0])

    def details(self, samples: Samples) -> dict[str, Sequence[Any]]:
        objects, scores = self.measurements(samples), self.decision_function(samples)
        reasons = [objects.area == 0, scores <= 0, scores < self.threshold]
        return {
            "rejected_by": np.select(reasons, [EMPTY_MASK, "symmetry", "colour"], "").tolist(),
            "asymmetry": objects.asymmetry.tolist(),
            "hue": objects.hue.tolist(),
            "purity": objects.purity.tolist(),
            "distance": colour_distance(self.stages.clusters, objects).tolist(),
        }

    def summary(self) -> dict[str, str]:
        stages, fft, overall = self.stages, self.settings.fft_sensitivity, self.settings.sensitivity
        means = stages.clusters.means
        words = {
            "Mask": f"alpha {self.mask.alpha:g}, mid value {self.mask.mid_value:g}",
            "Symmetry stage": f"asymmetry at least {stages.asymmetry_threshold(fft):.3g}",
            "Colour clusters": "; ".join(f"hue {h:.3f}, purity {p:.3f}" for h, p in means),
            "Colour stage": f"distance at most {stages.distance_threshold(fft, overall):.3g}",
            "Over-exposed": f"over {self.state['exposure_limit'][0]:.0%} of masked pixels clipped",
        }
        seen = len(stages.asymmetries)
        if seen < stages.positives:
            words["Empty masks"] = (
                f"{stages.positives - seen} of {stages.positives} training positives count as "
                f"missed, so sensitivity can't exceed {seen / stages.positives:.1%}"
            )
        return words
