"""Which of a dataset's items a model has seen, or has seen the neighbours of."""

import numpy as np

from core.duplicates import BITS, duplicate_sets
from webapp.datasets.models import Dataset, Group
from webapp.registry.models import ModelVersion
from webapp.snapshots.models import Frozen


def overlap(
    version: ModelVersion, dataset: Dataset, frozen: Frozen, match_names: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For each item of the snapshot: whether it was trained on, and whether it shares a slide,
    patient or article with an item that was."""
    # Unlabelled and archived items too: they tell that a slide is one that the model knows.
    ids, owners, fingerprints = zip(
        *dataset.items.values_list("pk", "group_id", "fingerprint"), strict=True
    )
    own = np.frombuffer(b"".join(fingerprints), np.uint8).reshape(-1, BITS // 8)
    known = _among(own, version.load().seen)
    seen = np.isin(frozen.ids, np.array(ids)[known])

    groups = list(dataset.groups.all())
    met = {owners[place] for place in np.flatnonzero(known)}
    trained_on = [group for group in groups if group.pk in met]
    if snapshot := version.snapshot:
        used = set(snapshot.frozen.owners.tolist())
        trained_on += [group for group in snapshot.dataset.groups.all() if group.pk in used]
    ties = {tie for group in trained_on for tie in _ties(group, match_names)}
    shared = [group.pk for group in groups if ties & _ties(group, match_names)]
    tainted = seen | np.isin(frozen.owners, shared)
    return seen, np.isin(frozen.groups, frozen.groups[tainted])


def _among(own: np.ndarray, seen: np.ndarray) -> np.ndarray:
    # The search for near-duplicates may miss a pair; an exact match must never be missed.
    exact = {row.tobytes() for row in seen}
    sets = duplicate_sets(np.concatenate([own, seen]))
    return np.isin(sets[: len(own)], sets[len(own) :]) | [row.tobytes() in exact for row in own]


def _ties(group: Group, match_names: bool) -> set[tuple]:
    scope = None if match_names else group.dataset_id
    ties = {
        ("name", scope, group.name),
        ("patient", scope, group.patient),
        ("doi", None, group.doi.casefold()),
    }
    return {tie for tie in ties if tie[-1]}
