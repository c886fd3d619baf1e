"""Results side by side, from one experiment or several, on the items that all of them tested."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from core.errors import GlintError
from core.labels import verdict_label
from core.metrics import RATES, Estimate, paired_difference
from core.splits import link
from glint.evaluation import summarise
from glint.methods import method_type
from webapp.experiments.models import Result
from webapp.experiments.review import Case
from webapp.settings_form import in_words


class Line(NamedTuple):
    """A result at its own operating point."""

    result: Result
    title: str
    rates: dict[str, Estimate]
    auc: float
    curve: list[list[int]]


class Common(NamedTuple):
    """The items that several results all tested, as the same class."""

    # For each result, their places in its snapshot.
    places: list[np.ndarray]
    # Items that any of the snapshots keeps together share a number.
    groups: np.ndarray
    # Tested by all, but of another class in some snapshot.
    relabelled: int


def common_items(results: Sequence[Result]) -> Common:
    by_experiment = {result.experiment_id: result for result in results}
    frozen = {key: result.experiment.frozen for key, result in by_experiment.items()}
    tested = {k: np.flatnonzero(np.bincount(r.held_out.items)) for k, r in by_experiment.items()}
    ids = reduce(np.intersect1d, [frozen[key].ids[own] for key, own in tested.items()])
    places = {}
    for key, own in frozen.items():
        order = np.argsort(own.ids)
        places[key] = order[np.searchsorted(own.ids, ids, sorter=order)]
    classes = np.array([frozen[key].positive[own] for key, own in places.items()])
    alike = (classes == classes[0]).all(0)
    if len(np.unique(classes[0, alike])) < 2:
        raise GlintError("These results have no test items of both classes in common.")
    groups = reduce(_merge, [frozen[key].groups[own[alike]] for key, own in places.items()])
    return Common([places[r.experiment_id][alike] for r in results], groups, int((~alike).sum()))


def _merge(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    offset = first.max() + 1
    return link(offset + second.max() + 1, first, offset + second)[first]


class Comparison:
    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        self.experiments = list(dict.fromkeys(result.experiment for result in results))
        for experiment in self.experiments:
            experiment.require_done()
        self.with_paper = any(result.paper_accuracy for result in results)

    @cached_property
    def common(self) -> Common | None:
        """None within one experiment, whose results all tested the same items."""
        return common_items(self.results) if self.experiments[1:] else None

    @cached_property
    def lines(self) -> list[Line]:
        return [self._line(index) for index in range(len(self.results))]

    def title(self, result: Result) -> str:
        return f"#{result.experiment_id} {result}" if self.experiments[1:] else str(result)

    def _line(self, index: int) -> Line:
        result = self.results[index]
        summary, curve = result.summary, result.curve
        if self.common:
            frozen = result.experiment.frozen
            wanted = np.zeros(len(frozen.ids), bool)
            wanted[self.common.places[index]] = True
            held_out = result.held_out.only(wanted)
            summary = summarise(result.row, held_out, frozen.positive, frozen.groups)
            curve = held_out.sweep(result.own_point, frozen.positive).tolist()
        rates = {name: Estimate(summary[name], *summary["intervals"][name]) for name in RATES}
        return Line(result, self.title(result), rates, summary["auc"], curve)

    @cached_property
    def differences(self) -> tuple[list[str], list[tuple[str, list[str]]]]:
        """The titles of the settings that differ, and each result's values of them."""
        settings = [settings_in_words(result) for result in self.results]
        titles = [
            title
            for title in dict.fromkeys(title for own in settings for title in own)
            if len({own[title] for own in settings if title in own}) > 1
        ]
        rows = [
            (self.title(result), [own.get(title, "–") for title in titles])
            for result, own in zip(self.results, settings, strict=True)
        ]
        return titles, rows


def settings_in_words(result: Result) -> dict[str, str]:
    experiment = result.experiment
    words = {"Method": result.method}
    words |= in_words(method_type(result.method).settings_type, result.settings)
    words |= {"Labels": str(experiment.snapshot), "Design": experiment.design}
    if not experiment.version_id:
        names = ["seed"]
        if experiment.dataset.kind == "objects":
            names += ["leave_out_gametocytes", "leave_out_overexposed"]
        words |= in_words(type(experiment.protocol), {n: experiment.settings[n] for n in names})
    return words | {"Tests on a model's labels": "yes" if experiment.test_on_model_labels else "no"}


class Pair:
    """Two results, item by item."""

    def __init__(self, first: Result, second: Result) -> None:
        self.results = first, second
        self.common = common_items(self.results)
        self.count = len(self.common.groups)
        self.right = [
            result.held_out.right(result.own_point, result.experiment.frozen.positive)[places]
            for result, places in zip(self.results, self.common.places, strict=True)
        ]
        self.difference = paired_difference(self.right[0], self.right[1], self.common.groups)

    def wins(self, side: int) -> np.ndarray:
        """The common items that one side got right more often, by the widest lead first."""
        lead = self.right[side] - self.right[1 - side]
        won = np.flatnonzero(lead > 0)
        return won[np.argsort(-lead[won], kind="stable")]

    def cases(self, side: int, won: np.ndarray) -> list[Case]:
        """With the losing side's verdict and score."""
        loser, places = self.results[1 - side], self.common.places[1 - side][won]
        frozen, held_out = loser.experiment.frozen, loser.held_out
        curve = held_out.scores[held_out.curves[loser.own_point]]
        scores, kind = held_out.per_item(curve, len(frozen.ids)), loser.experiment.dataset.kind
        return [
            Case(
                int(frozen.ids[place]),
                str(frozen.labels[place]),
                verdict_label(not frozen.positive[place], kind),
                float(scores[place]),
                f"right in {more:.0%} against {less:.0%} of tests" * bool(more - less < 1),
            )
            for place, more, less in zip(
                places, self.right[side][won], self.right[1 - side][won], strict=True
            )
        ]
