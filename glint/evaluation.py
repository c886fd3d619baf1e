"""Experiments: methods scored on the same held-out parts of labelled items."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from core.duplicates import duplicate_sets
from core.errors import GlintError
from core.held_out import HeldOut, own_point
from core.labels import POSITIVE_LABELS
from core.method import Method
from core.samples import Samples
from core.splits import Split, SplitSettings, make_splits, number_groups
from detection.exposure import exposure_limit
from figures import table_one
from glint.methods import make_method

TABLE_ONE = "table-1"
PAPER_SOURCE = "Zare and Müller, measured on ImageCLEF 2015: other figures, so not comparable"


class Protocol(SplitSettings):
    """What is alike for every method of one experiment."""

    leave_out_gametocytes: bool = Field(
        False,
        title="Leave out gametocytes",
        description="As the hemozoin paper does. Otherwise they count as positive.",
    )
    leave_out_overexposed: bool = Field(
        False,
        title="Leave out over-exposed objects",
        description="As the hemozoin paper does. Judged against each split's training positives.",
    )


@dataclass
class Row:
    """A method with settings: one line of an experiment's table."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    paper_accuracy: float | None = None

    @cached_property
    def method(self) -> Method:
        """Never fitted."""
        return make_method(self.name, self.settings)

    @property
    def title(self) -> str:
        values = self.method.settings.model_dump(exclude_defaults=True)
        if "vocabulary" in self.settings and self.paper_accuracy:
            values["vocabulary"] = self.settings["vocabulary"]
        return " ".join([self.name, *(f"{name}={value}" for name, value in values.items())])


def table_one_rows() -> list[Row]:
    return [*(Row(*row) for row in table_one.ROWS), Row("layout")]


def table_one_protocol() -> Protocol:
    return Protocol(**table_one.SPLITS.model_dump())


def group_items(ties: Sequence[tuple[str, str]], fingerprints: np.ndarray) -> np.ndarray:
    """Group numbers that keep each (slide or article, patient) and near-duplicate together."""
    sets = duplicate_sets(fingerprints).tolist()
    return number_groups(
        [
            [same, *(tie for tie in enumerate(own) if tie[1])]
            for same, own in zip(sets, ties, strict=True)
        ]
    )


class Plan(NamedTuple):
    splits: list[Split]
    left_out: dict[str, dict[str, int]]  # by reason, then label


def plan_splits(
    labels: np.ndarray,
    groups: np.ndarray,
    protocol: Protocol,
    clipped: np.ndarray | None = None,
    testable: np.ndarray | None = None,
) -> Plan:
    """`clipped` is each object's clipped share, to leave out the over-exposed. Items that are not
    `testable` only ever train."""
    positive = np.isin(labels, list(POSITIVE_LABELS))
    gametocytes = _gametocytes(labels, protocol)
    overexposed = np.zeros(len(labels), bool)
    kept = np.flatnonzero(~gametocytes)
    splits = []
    for parts in make_splits(positive[kept], groups[kept], protocol):
        train, test = kept[parts.train], kept[parts.test]
        if clipped is not None:
            over = _overexposed(clipped, labels, train)
            overexposed[test] |= over[test]
            train, test = train[~over[train]], test[~over[test]]
        if testable is not None:
            test = test[testable[test]]
        if len(test):
            splits.append(Split(train, test))
    if len({value for split in splits for value in np.unique(positive[split.test])}) < 2:
        raise GlintError(
            "One class has no item left to test on: over-exposed objects that are left out, and "
            "labels accepted from a model, don't count. Label more items."
        )
    reasons = {"gametocytes": gametocytes, "over-exposed": overexposed}
    counts = {reason: dict(Counter(labels[mask].tolist())) for reason, mask in reasons.items()}
    return Plan(splits, {reason: own for reason, own in counts.items() if own})


def training_items(
    labels: np.ndarray, protocol: Protocol, clipped: np.ndarray | None
) -> np.ndarray:
    """The items that a final model trains on: all that the protocol doesn't leave out."""
    kept = np.flatnonzero(~_gametocytes(labels, protocol))
    return kept if clipped is None else kept[~_overexposed(clipped, labels, kept)[kept]]


def _gametocytes(labels: np.ndarray, protocol: Protocol) -> np.ndarray:
    return (labels == "gametocyte") & protocol.leave_out_gametocytes


def _overexposed(clipped: np.ndarray, labels: np.ndarray, train: np.ndarray) -> np.ndarray:
    positives = train[np.isin(labels[train], list(POSITIVE_LABELS))]
    return clipped > exposure_limit(clipped[positives])


class Task(NamedTuple):
    """Rows with the same features, on one split: they share codebooks and the like."""

    split: int
    rows: list[int]


def plan_tasks(rows: Sequence[Row], splits: int) -> list[Task]:
    by_features: dict[str, list[int]] = {}
    for index, row in enumerate(rows):
        by_features.setdefault(row.method.extractor.key, []).append(index)
    # Long tasks first, so that no core idles at the end.
    batches = sorted(by_features.values(), key=len, reverse=True)
    return [Task(split, batch) for batch in batches for split in range(splits)]


def score_split(rows: Sequence[Row], samples: Samples, split: Split, seed: int) -> list[HeldOut]:
    """Fit each row on the training part alone, and score the test part."""
    train, test = samples.take(split.train), samples.take(split.test)
    results = []
    for row in rows:
        method = make_method(row.name, row.settings)
        method.fit(train, seed)
        results.append(HeldOut.score(method, test, split.test))
    return results


def summarise(
    row: Row, held_out: HeldOut, positive: np.ndarray, groups: np.ndarray
) -> dict[str, Any]:
    """The row's figures at its own operating point, as JSON."""
    point = own_point(row.method)
    rates = held_out.rates(point, positive, groups)
    return {
        "method": row.name,
        "title": row.title,
        "settings": row.method.settings.model_dump(),
        **{name: estimate.value for name, estimate in rates.items()},
        "intervals": {name: [estimate.low, estimate.high] for name, estimate in rates.items()},
        "auc": held_out.auc(point, positive),
        "paper_accuracy": row.paper_accuracy,
    }
