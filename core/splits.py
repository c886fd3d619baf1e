"""Seeded, stratified splits that never divide a group."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.errors import GlintError
from core.settings import Settings

HOLDOUT_SHARE = 0.3


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


class SplitSettings(Settings):
    scheme: Literal["folds", "holdout"] = Field(
        "folds",
        title="Kind of split",
        description="Folds test every item once per repeat. Holdout tests a random 30%.",
    )
    folds: int = Field(5, ge=2, le=20, title="Folds", description="Parts to divide the items into.")
    repeats: int = Field(
        2, ge=1, le=20, title="Repeats", description="How often the items are divided afresh."
    )
    by_group: bool = Field(
        True,
        title="Keep each slide, patient or article on one side",
        description="Without this, related items leak into the test part and flatter the result.",
    )
    seed: int = Field(
        0, ge=0, lt=2**31, title="Seed", description="The same seed gives the same result."
    )

    def describe(self) -> str:
        how = "by group" if self.by_group else "at random, ignoring groups"
        if self.scheme == "holdout":
            return f"{self.repeats} × 70/30 split, {how}"
        return f"{self.repeats} × {self.folds} folds, {how}"


def number_groups(ties: Sequence[Iterable[Hashable]]) -> np.ndarray:
    """A group number per item. Items that share any tie (a slide, a patient, the same picture)
    get the same number, also through other items; an item with no tie stands alone."""
    first_holder: dict[Hashable, int] = {}
    pairs = [(i, first_holder.setdefault(tie, i)) for i, own in enumerate(ties) for tie in own]
    return link(len(ties), *np.array(pairs, int).reshape(-1, 2).T)


def link(count: int, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """A number for each of `count` items, shared by all that the given pairs connect."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(firsts), bool), (firsts, seconds)), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def make_splits(positive: np.ndarray, groups: np.ndarray, settings: SplitSettings) -> list[Split]:
    """All repeats' splits. Raises GlintError when no fair split exists."""
    if not settings.by_group:
        groups = np.arange(len(positive))
    for name, members in (("positive", positive), ("negative", ~positive)):
        if members.sum() < 2:
            raise GlintError(
                f"A fair test needs at least 2 {name} items, and there are {members.sum()}. "
                "Label more first."
            )
        if len(np.unique(groups[members])) < 2:
            raise GlintError(
                f"All {name} items come from one slide, patient or article, so none could be "
                "tested without training on its neighbours. Label items from another one."
            )
    rng = np.random.default_rng(settings.seed)
    splits = []
    for _ in range(settings.repeats):
        if settings.scheme == "holdout":
            part = _deal(positive, groups, np.array([1 - HOLDOUT_SHARE, HOLDOUT_SHARE]), rng)
            splits.append(Split(np.flatnonzero(part == 0), np.flatnonzero(part == 1)))
        else:
            splits += _folds(positive, groups, settings.folds, rng)
    if any(len(np.unique(positive[split.train])) < 2 or not len(split.test) for split in splits):
        raise GlintError("There are too few slides or articles to train on both classes and test.")
    return splits


def inner_folds(positive: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> list[Split]:
    """Folds for tuning inside a training part, each trained on both classes.

    Where one group holds a whole class, groups can't be kept, and items stand alone. Raises
    GlintError with fewer than two items of a class.
    """
    rarest = min(positive.sum(), (~positive).sum())
    if rarest < 2:
        raise GlintError(f"Training needs at least 2 items of each class, and one has {rarest}.")
    rng = np.random.default_rng(seed)
    splits = _folds(positive, groups, folds, rng)
    if all(len(np.unique(positive[split.train])) == 2 for split in splits):
        return splits
    return _folds(positive, np.arange(len(positive)), folds, rng)


# Generator is quoted, as naming it would load numpy.random into every command.
def _folds(
    positive: np.ndarray, groups: np.ndarray, folds: int, rng: "np.random.Generator"
) -> list[Split]:
    part = _deal(positive, groups, np.full(folds, 1 / folds), rng)
    return [Split(np.flatnonzero(part != k), np.flatnonzero(part == k)) for k in np.unique(part)]


def _deal(
    positive: np.ndarray, groups: np.ndarray, shares: np.ndarray, rng: "np.random.Generator"
) -> np.ndarray:
    """A part number per item: each group goes to the part that most lacks its classes.

    scikit-learn's StratifiedGroupKFold has no unequal parts, shuffles only groups of equal
    balance, and takes minutes where a million items stand alone.
    """
    _, group_of = np.unique(groups, return_inverse=True)
    counts = np.stack([np.bincount(group_of, members) for members in (positive, ~positive)], 1)
    weights = counts / counts.sum(0)
    # Large groups go first, so that small ones even the parts out; noise varies the repeats.
    order = np.argsort(-weights.max(1) * rng.lognormal(size=len(weights)))
    filled = [[0.0, 0.0] for _ in shares]
    parts, scale = range(len(shares)), (1 / shares).tolist()
    part_of = np.empty(len(weights), int)
    for group, (pos, neg) in zip(order.tolist(), weights[order].tolist(), strict=True):
        load = [(filled[k][0] * pos + filled[k][1] * neg) * scale[k] for k in parts]
        part_of[group] = part = load.index(min(load))
        filled[part][0] += pos
        filled[part][1] += neg
    return part_of[group_of]
