"""Finding a dataset's duplicates, by the rule that keeps them on one side of a split."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from core.duplicates import BITS, duplicate_sets
from webapp import store
from webapp.datasets.items import Card, cards
from webapp.datasets.models import Dataset, Item
from webapp.jobs import services as jobs
from webapp.jobs.models import Job
from webapp.snapshots.models import LABEL_CODES, DuplicateSearch

JOB_KIND = "duplicates"
SHOWN_PER_SET = 12
NO_CLASS = -1


class DuplicateSet(NamedTuple):
    cards: list[Card]
    # Members beyond those that are shown.
    more: int

    @property
    def conflicting(self) -> bool:
        return len({card.label for card in self.cards} & set(LABEL_CODES)) > 1


@transaction.atomic
def start_search(dataset: Dataset, author: User | None) -> Job:
    job, _ = jobs.submit(JOB_KIND, f"Find duplicates in {dataset}", dataset, author, {})
    jobs.show_result_at(job, reverse("duplicates", args=[dataset.pk]))
    return job


def search(dataset: Dataset) -> dict[str, Any]:
    """The fields of a DuplicateSearch, with its file stored. Slow: for workers."""
    codes = {label: code for code, label in enumerate(LABEL_CODES)}
    rows = dataset.live_items.order_by("pk").values_list("pk", "label", "fingerprint")
    items = np.fromiter(
        ((pk, codes.get(label, NO_CLASS), bytes(bits)) for pk, label, bits in rows.iterator(5000)),
        [("id", "i8"), ("label", "i1"), ("fingerprint", f"V{BITS // 8}")],
    )
    fingerprints = np.frombuffer(items["fingerprint"].tobytes(), np.uint8).reshape(-1, BITS // 8)
    numbers = duplicate_sets(fingerprints) if len(items) else np.zeros(0, int)
    repeated = np.bincount(numbers)[numbers] > 1
    sets: dict[int, list[tuple[int, int]]] = {}
    for number, (pk, label, _) in zip(
        numbers[repeated].tolist(), items[repeated].tolist(), strict=True
    ):
        sets.setdefault(number, []).append((pk, label))
    ordered = sorted(map(_arrange, sets.values()), key=lambda each: (not each[0], -len(each[1])))
    arrays = {
        "ids": np.array([pk for _, ids in ordered for pk in ids], np.int64),
        "bounds": np.cumsum([0, *(len(ids) for _, ids in ordered)]),
    }
    return {
        "file": store.put(dataset.project_id, store.encode_arrays(arrays)),
        "searched": len(items),
        "sets": len(ordered),
        "members": len(arrays["ids"]),
        "conflicts": sum(conflicting for conflicting, _ in ordered),
    }


def _arrange(members: list[tuple[int, int]]) -> tuple[bool, list[int]]:
    """Whether the labels conflict, and the ids with the labels in turn, so that each is shown."""
    seen: Counter[int] = Counter()
    turns = []
    for pk, label in members:
        seen[label] += 1
        turns.append((seen[label], pk))
    return len(seen.keys() - {NO_CLASS}) > 1, [pk for _, pk in sorted(turns)]


def read_sets(found: DuplicateSearch, numbers: list[int]) -> list[DuplicateSet]:
    """These sets, with today's labels and without items that were archived or purged since."""
    arrays = store.read_arrays(found.dataset.file_path(found.file))
    bounds = arrays["bounds"]
    sets = [arrays["ids"][bounds[number] : bounds[number + 1]] for number in numbers]
    heads = [ids[:SHOWN_PER_SET].tolist() for ids in sets]
    live = Item.objects.filter(pk__in=[pk for head in heads for pk in head], archived=False)
    by_id = {
        card.id: card._replace(note=card.name)
        for card in cards(found.dataset, list(live.values_list("pk", flat=True)))
    }
    return [
        DuplicateSet([by_id[pk] for pk in head if pk in by_id], len(ids) - len(head))
        for head, ids in zip(heads, sets, strict=True)
    ]
