"""Results side by side, from one experiment or several, on the items that all of them tested."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from core.errors import GlintError
from core.labels import verdict_label
from core.metrics import RATES, Estimate, paired_difference
from core.splits import link
from glint.evaluation import summarise
from glint.methods import method_type
from webapp.experiments.models import Result
from webapp.experiments.remembered import remembered, remembered_page
from webapp.experiments.review import CASES_PER_PAGE, Case
from webapp.settings_form import in_words
from webapp.snapshots.models import LABEL_CODES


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
    def common(self) -> Common:
        return common_items(self.results)

    def overlap(self) -> tuple[int, int]:
        """How many items all the results tested, and how many more changed class."""
        return remembered(
            self.results, "overlap", lambda: (len(self.common.groups), self.common.relabelled)
        )

    @cached_property
    def lines(self) -> list[Line]:
        return [self._line(index) for index in range(len(self.results))]

    def title(self, result: Result) -> str:
        return f"#{result.experiment_id} {result}" if self.experiments[1:] else str(result)

    def _line(self, index: int) -> Line:
        result = self.results[index]
        summary, curve = result.summary, result.curve
        # The results of one experiment all tested the same items.
        if self.experiments[1:]:
            summary, curve = remembered(self.results, ("line", index), lambda: self._rescore(index))
        rates = {name: Estimate(summary[name], *summary["intervals"][name]) for name in RATES}
        return Line(result, self.title(result), rates, summary["auc"], curve)

    def _rescore(self, index: int) -> tuple[dict, list[list[int]]]:
        result = self.results[index]
        frozen = result.experiment.frozen
        wanted = np.zeros(len(frozen.ids), bool)
        wanted[self.common.places[index]] = True
        held_out = result.held_out.only(wanted)
        summary = summarise(result.row, held_out, frozen.positive, frozen.groups)
        return summary, held_out.sweep(result.own_point, frozen.positive).tolist()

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
        self.count, self.difference, self.wins = remembered(self.results, "pair", self._sum_up)

    @cached_property
    def common(self) -> Common:
        return common_items(self.results)

    @cached_property
    def right(self) -> list[np.ndarray]:
        """For each side, the share of each common item's verdicts that were right."""
        return [
            result.held_out.right(result.own_point, result.experiment.frozen.positive)[places]
            for result, places in zip(self.results, self.common.places, strict=True)
        ]

    def cases(self, side: int, start: int) -> list[Case]:
        """A page of the items that one side got right more often, with the other's verdicts."""
        between = partial(self._wins, side)
        rows = remembered_page(self.results, ("wins", side), start, CASES_PER_PAGE, between)
        kind = self.results[0].experiment.dataset.kind
        return [
            Case(
                int(pk),
                LABEL_CODES[int(code)],
                verdict_label(not positive, kind),
                score,
                f"right in {more:.0%} against {less:.0%} of tests" * (more - less < 1),
            )
            for pk, code, positive, score, more, less in rows.tolist()
        ]

    def _sum_up(self) -> tuple[int, Estimate, list[int]]:
        first, second = self.right
        wins = [int((first > second).sum()), int((second > first).sum())]
        return len(first), paired_difference(first, second, self.common.groups), wins

    def _wins(self, side: int, start: int, stop: int) -> np.ndarray:
        """By the widest lead first."""
        more, less = self.right[side], self.right[1 - side]
        won = np.flatnonzero(more > less)
        won = won[np.argsort(less[won] - more[won], kind="stable")][start:stop]
        loser, places = self.results[1 - side], self.common.places[1 - side][won]
        frozen, held_out = loser.experiment.frozen, loser.held_out
        curve = held_out.scores[held_out.curves[loser.own_point]]
        scores = held_out.per_item(curve, len(frozen.ids))
        columns = frozen.ids, frozen.label_codes, frozen.positive, scores
        return np.stack([*(column[places] for column in columns), more[won], less[won]], 1)
