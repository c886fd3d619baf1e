"""What changed from one snapshot to another."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from webapp import store
from webapp.snapshots.models import LABEL_CODES, Frozen, Snapshot

ABSENT = len(LABEL_CODES)
NAMES = (*LABEL_CODES, "")


@dataclass(frozen=True)
class Changes:
    """Parallel arrays over the items that differ. Labels are places in NAMES."""

    ids: np.ndarray
    before: np.ndarray
    after: np.ndarray
    # Places in those arrays, by kind of change.
    kinds: dict[str, np.ndarray]
    # The numbers of relabelled items, by (old label, new label).
    relabelled: dict[tuple[str, str], int]
    unchanged: int

    def describe(self, place: int) -> str:
        old, new = NAMES[self.before[place]], NAMES[self.after[place]]
        if old and new:
            return f"{old} → {new}" if old != new else "moved"
        return f"added as {new}" if new else f"was {old}"


def compare(old: Snapshot, new: Snapshot) -> Changes:
    return _compare(*(each.dataset.file_path(each.file) for each in (old, new)))


@lru_cache(maxsize=2)
def _compare(*files: Path) -> Changes:
    old, new = (Frozen(**store.read_arrays(file)) for file in files)
    ids, places = np.unique(np.concatenate([old.ids, new.ids]), return_inverse=True)
    labels = np.full((2, len(ids)), ABSENT, np.uint8)
    owners = np.zeros((2, len(ids)), np.int64)
    for side, (frozen, at) in enumerate(
        zip((old, new), np.split(places, [len(old.ids)]), strict=True)
    ):
        labels[side, at], owners[side, at] = frozen.label_codes, frozen.owners
    differ = (labels[0] != labels[1]) | (owners[0] != owners[1])
    before, after = labels[:, differ]
    in_both = (before != ABSENT) & (after != ABSENT)
    kinds = {
        "relabelled": np.flatnonzero(in_both & (before != after)),
        "added": np.flatnonzero(before == ABSENT),
        "removed": np.flatnonzero(after == ABSENT),
        "moved": np.flatnonzero(in_both & (owners[0] != owners[1])[differ]),
    }
    at = kinds["relabelled"]
    pairs = Counter(zip(before[at].tolist(), after[at].tolist(), strict=True))
    relabelled = {(NAMES[was], NAMES[now]): number for (was, now), number in pairs.most_common()}
    return Changes(ids[differ], before, after, kinds, relabelled, int((~differ).sum()))
