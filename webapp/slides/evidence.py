"""A bounded sample of objects as the paper's cascade sees them: what "See why" draws."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.labels import POSITIVE_LABELS
from core.method import Method
from detection.cascade import Cascade
from detection.cascade_features import Measurements
from detection.explain import explainer, fitted_to
from webapp.datasets import features
from webapp.datasets.models import Dataset, Item
from webapp.registry.models import ModelVersion
from webapp.snapshots.models import LABEL_CODES

CLASSES = ("distractor", "hemozoin", "gametocyte")
PER_CLASS = 240
# A large class is sampled in this many runs, spread over its ids and so over its slides.
RUNS = 24

Members = tuple[tuple[int, str], ...]  # item id, label
_lock = threading.Lock()


@dataclass(frozen=True)
class Evidence:
    """`cascade` is unfitted where the objects can't train one."""

    cascade: Cascade
    # The cascade is a model's own, and not one fitted here to illustrate.
    own: bool
    items: list[features.Source]
    labels: np.ndarray
    objects: Measurements
    # Why some of the sampled objects are missing.
    problem: str


def of_dataset(dataset: Dataset, version: ModelVersion | None = None) -> Evidence:
    """Its labelled objects, or while it has none, some of the others."""
    members = [(pk, label) for label in CLASSES for pk in _sample(dataset, label)]
    members = members or [(pk, "") for pk in _sample(dataset, "")]
    return _evidence(dataset, tuple(members), version)


def of_version(version: ModelVersion) -> Evidence:
    """The objects that it was trained on, with the labels that they had then."""
    if not version.snapshot:
        return _evidence(Dataset(pk=0, project_id=version.project_id), (), version)
    frozen, members = version.snapshot.frozen, []
    for label in CLASSES:
        ids = frozen.ids[frozen.label_codes == LABEL_CODES.index(label)]
        places = np.linspace(0, len(ids) - 1, min(len(ids), PER_CLASS)).astype(int)
        members += [(pk, label) for pk in ids[places].tolist()]
    return _evidence(version.snapshot.dataset, tuple(members), version)


def _sample(dataset: Dataset, label: str) -> list[int]:
    ids = dataset.live_items.filter(label=label).order_by("pk").values_list("pk", flat=True)
    first = list(ids[: PER_CLASS + 1])
    if len(first) <= PER_CLASS:
        return first
    starts = np.linspace(first[0], ids.last() or 0, RUNS, endpoint=False).astype(int).tolist()
    return sorted({pk for at in starts for pk in ids.filter(pk__gte=at)[: PER_CLASS // RUNS]})


def _evidence(dataset: Dataset, members: Members, version: ModelVersion | None) -> Evidence:
    labels = dict(members)
    rows = Item.objects.filter(pk__in=labels).values_list(*features.Source._fields, "group")
    items = tuple((features.Source(*row[:-1]), labels[row[0]], row[-1]) for row in sorted(rows))
    method = version.load().method if version and version.method == "cascade" else None
    # A page asks for three charts at once: one request computes, and the others wait for it.
    with _lock:
        return _measure(dataset, dataset.bit_depth, items, method)


@lru_cache(maxsize=8)
def _measure(
    dataset: Dataset,
    bit_depth: int | None,  # part of the cache's key
    members: tuple[tuple[features.Source, str, int | None], ...],
    method: Method | None,
) -> Evidence:
    cascade = explainer(method)
    facts = {item: (label, group or -item.id) for item, label, group in members}
    items, samples, problems = features.usable_samples(dataset, cascade.extractor, list(facts))
    labels = np.array([facts[item][0] for item in items], str)
    samples.positive = np.isin(labels, list(POSITIVE_LABELS))
    samples.groups = np.unique([facts[item][1] for item in items], return_inverse=True)[1]
    if samples.positive.any():
        cascade = fitted_to(cascade, samples)
    problem = problems[0].message if problems else ""
    return Evidence(cascade, bool(method), items, labels, cascade.measurements(samples), problem)
