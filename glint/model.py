"""A trained method with its card: what a model file holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import numpy as np

from core import model_file
from core.duplicates import BITS, Fingerprint
from core.errors import GlintError
from core.images import Image
from core.labels import Kind, verdict_label
from core.method import Extractor, Method
from core.samples import Samples
from detection import imaging
from glint.methods import METHODS, make_method
from glint.reading import Collection

STARTER = "starter"
SEEN = "training_fingerprints"
LIBRARIES = ("glintlab", "numpy", "opencv-python-headless", "scikit-image", "scikit-learn")


@dataclass
class Model:
    name: str
    method: Method
    card: dict[str, Any] = field(default_factory=dict)
    # Fingerprints of the training images, so that a later test can leave them out.
    seen: np.ndarray = field(default_factory=lambda: np.zeros((0, BITS // 8), np.uint8))

    @property
    def kind(self) -> Kind:
        return METHODS[self.name].kind

    @classmethod
    def train(cls, name: str, method: Method, samples: Samples, seed: int = 0) -> "Model":
        method.fit(samples, seed)
        card = {
            "seed": seed,
            "positives": int(samples.positive.sum()),
            "negatives": int((~samples.positive).sum()),
            "chosen": method.summary(),
            "libraries": {library: metadata.version(library) for library in LIBRARIES},
        }
        return cls(name, method, card)

    def remember(self, samples: Mapping[str, Samples]) -> None:
        """Note what was trained on, from the samples of `provenance_extractors`, by their keys."""
        self.seen = np.unique(samples[Fingerprint().key].matrix, axis=0)
        if self.kind == "objects":
            profiles = samples[imaging.ImagingProfile().key].matrix
            self.card["imaging"] = imaging.summarise(profiles).tolist()

    def verdicts(self, samples: Samples) -> dict[str, list[Any]]:
        """Columns with an entry per item: label, score, flags, then the method's own."""
        scores = self.method.decision_function(samples)
        called = (scores >= self.method.threshold).tolist()
        columns = {
            "label": [verdict_label(positive, self.kind) for positive in called],
            "score": scores,
            "flags": self.method.flags(samples),
            **self.method.details(samples),
        }
        return {name: np.asarray(values).tolist() for name, values in columns.items()}

    def predict(self, *paths: str | Path, bit_depth: int | None = None) -> list[dict[str, Any]]:
        """A row per image in the given files and folders. Raises GlintError for a bad file."""
        collection = Collection([Path(path) for path in paths], self.kind, bit_depth)
        rows = self.predict_collection(collection)
        collection.raise_problems()
        return rows

    def predict_collection(self, collection: Collection) -> list[dict[str, Any]]:
        return collection.rows(self.method.extractor, self.verdicts)

    def to_bytes(self) -> bytes:
        description = {
            "method": self.name,
            "settings": self.method.settings.model_dump(),
            "features_version": self.method.extractor.version,
            "card": self.card,
        }
        return model_file.encode(description, self.method.state | {SEEN: self.seen})

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.to_bytes())

    def check(self) -> None:
        """Raises unless the arrays fit the method, which only scoring something shows."""
        noise = np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8)
        verdicts = self.verdicts(Samples([self.method.extractor(Image(noise))], [""]))
        if not np.isfinite([*verdicts["score"], self.method.threshold]).all():
            raise ValueError("The model gives no finite score.")


def provenance_extractors(kind: str) -> list[Extractor]:
    return [Fingerprint(), imaging.ImagingProfile()] if kind == "objects" else [Fingerprint()]


def model_path(source: str | Path) -> Path:
    if source == STARTER:
        return Path(str(resources.files("figures") / "starter.glint"))
    return Path(source)


def load_model(source: str | Path) -> Model:
    """The model in a file, or "starter" for the figure model that comes with Glint."""
    description, state = model_file.read(model_path(source))
    try:
        method = make_method(description["method"], description["settings"])
        method.state = state
        if description["features_version"] != method.extractor.version:
            raise GlintError("This model was trained on features that this Glint doesn't compute.")
        model = Model(description["method"], method, dict(description["card"]))
        model.seen = state.pop(SEEN, model.seen).astype(np.uint8).reshape(-1, BITS // 8)
        model.check()
    except (LookupError, TypeError, ValueError, ArithmeticError):
        raise GlintError("This model file is damaged: its contents don't fit together.") from None
    return model
