"""How the cascade picks its mask and its number of colour clusters from training data."""

from collections.abc import Sequence

import numpy as np

from core.errors import GlintError
from core.splits import Split, inner_folds
from detection.cascade_features import Measurements
from detection.clusters import fit_clusters
from detection.stages import Stages

# Choices are compared at these fixed points, so the user's own change nothing that is learnt.
TRIAL_FFT_SENSITIVITY = 0.98
TRIAL_SENSITIVITIES = (0.85, 0.9, 0.95)
# A point of sensitivity that is promised and not kept costs this many points of specificity.
SHORTFALL_PRICE = 5
FOLDS = 5
FEWEST_FOR_FOLDS = 10
# Three points are the fewest that span a plane.
FEWEST_PER_CLUSTER = 3
FEWEST_TO_TRY_TWO_CLUSTERS = 30


def train_stages(
    by_mask: Sequence[Measurements],
    positive: np.ndarray,
    groups: np.ndarray,
    clusters: int | None,
    seed: int,
) -> tuple[int, Stages]:
    """The index of the best mask (the first, in a tie), and the stages fitted under it.

    Choices are judged on held-out slides. On the slides that it was fitted to, a mask that lets in
    each slide's own cells and background looks best.
    """
    fewest = FEWEST_PER_CLUSTER * (clusters or 1)
    if positive.sum() < fewest:
        raise GlintError(
            f"The cascade needs at least {fewest} hemozoin objects to learn their colour, and "
            f"there are {positive.sum()} to train on. Label more first."
        )
    seen = [np.count_nonzero(objects.area[positive]) for objects in by_mask]
    usable = [index for index, count in enumerate(seen) if count >= fewest]
    if not usable:
        raise GlintError(
            f"Fewer than {fewest} hemozoin objects have a pixel above the mask's threshold. "
            "Check the camera's bit depth, or lower mid_value."
        )
    if min(positive.sum(), (~positive).sum()) >= FEWEST_FOR_FOLDS:
        splits = inner_folds(positive, groups, FOLDS, seed)
    else:
        splits = [Split(np.arange(len(positive)), np.arange(len(positive)))]

    best = max(usable, key=lambda index: _merit(by_mask[index], positive, splits, 1, seed))
    objects = by_mask[best]
    if clusters is None and seen[best] >= FEWEST_TO_TRY_TWO_CLUSTERS:
        clusters = max((1, 2), key=lambda count: _merit(objects, positive, splits, count, seed))
    return best, _fit(objects.take(positive), clusters or 1, seed)


def _fit(positives: Measurements, clusters: int, seed: int) -> Stages:
    # An object that is white all over has no hue to learn from.
    coloured = positives.purity > 0
    enough = coloured.sum() >= FEWEST_PER_CLUSTER * clusters
    members = positives.take(coloured if enough else positives.area > 0)
    return Stages.fit(fit_clusters(members.hue, members.purity, clusters, seed), positives)


def _merit(
    objects: Measurements, positive: np.ndarray, splits: list[Split], clusters: int, seed: int
) -> float:
    """Held-out specificity less the price of lost sensitivity, averaged over the trial points."""
    called = np.zeros((len(positive), len(TRIAL_SENSITIVITIES)), bool)
    for train, test in splits:
        positives = objects.take(train[positive[train]])
        if np.count_nonzero(positives.area) >= FEWEST_PER_CLUSTER * clusters:
            stages = _fit(positives, clusters, seed)
            cuts = [stages.threshold(TRIAL_FFT_SENSITIVITY, goal) for goal in TRIAL_SENSITIVITIES]
            called[test] = stages.scores(objects.take(test), TRIAL_FFT_SENSITIVITY)[:, None] >= cuts
    false_alarms = called[~positive].sum(0) / max((~positive).sum(), 1)
    # A shortfall within one standard error is chance, and would only make the choice erratic.
    goals = np.array(TRIAL_SENSITIVITIES)
    chance = np.sqrt(goals * (1 - goals) / positive.sum())
    shortfall = np.maximum(goals - chance - called[positive].mean(0), 0)
    return float(np.mean(1 - false_alarms - SHORTFALL_PRICE * shortfall))
