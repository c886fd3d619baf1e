"""Adding items, wherever they come from, and showing them as cards."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from core.duplicates import Fingerprint
from core.folders import Entry
from core.images import Image, preview
from webapp import store
from webapp.datasets.models import Dataset, Group, Item, Thumbnail
from webapp.labels.models import Source
from webapp.labels.services import import_labels

MAX_GROUP_NAME = 300
THUMBNAIL_SIDE = {"objects": 96, "figures": 280}


def identity(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def file_identity(sha: str, name: str) -> str:
    """The same bytes under the same name are one item, whatever folders they arrive in."""
    return identity(sha, PurePosixPath(name).name)


@dataclass
class Draft:
    """An item whose file is stored and whose rows are not saved yet."""

    item: Item
    thumbnail: Thumbnail
    label: str | None = None
    label_source: Source = Source.IMPORT
    group: str = ""
    patient: str = ""

    def described_by(self, entry: Entry) -> "Draft":
        """Take on what folders and tables say of the image."""
        self.label = entry.label
        self.group, self.patient = entry.group[:MAX_GROUP_NAME], entry.patient[:MAX_GROUP_NAME]
        self.item.caption, self.item.number = entry.caption, entry.extra.get("number", "")[:100]
        # Glint's exports say so, and a model's labels must not come back as people's.
        if entry.extra.get("label_source") == Source.MODEL:
            self.label_source = Source.MODEL
        return self


def draft_item(dataset: Dataset, name: str, data: bytes, image: Image, **fields: Any) -> Draft:
    """The slow part of adding an item: call it outside any transaction."""
    sha = store.put(dataset.project_id, data)
    item = Item(
        dataset_id=dataset.pk,
        name=name,
        file=sha,
        height=image.pixels.shape[0],
        width=image.pixels.shape[1],
        fingerprint=Fingerprint()(image).tobytes(),
        **{"identity": file_identity(sha, name)} | fields,
    )
    shown, media_type = preview(image, THUMBNAIL_SIDE[dataset.kind])
    return Draft(item, Thumbnail(data=shown, media_type=media_type))


@transaction.atomic
def save_drafts(dataset: Dataset, drafts: Sequence[Draft], author: User | None) -> int:
    """Add the new items, and return their number. Known ones take the label, caption and group
    that came with them. Afterwards each draft's `item` is the saved one."""
    dataset.lock()
    groups = ensure_groups(dataset, ((draft.group, draft.patient) for draft in drafts))
    matches = dataset.items.filter(identity__in=[draft.item.identity for draft in drafts])
    known = {item.identity: item for item in matches}
    new, changed = [], {}
    for draft in drafts:
        if draft.group:
            draft.item.group_id = groups[draft.group]
        item = known.setdefault(draft.item.identity, draft.item)
        if item is draft.item:
            new.append(draft)
        elif _absorb(item, draft.item) and item.pk:
            changed[item.pk] = item
        draft.item = item
    Item.objects.bulk_create(draft.item for draft in new)
    for draft in new:
        draft.thumbnail.item_id = draft.item.pk
    Thumbnail.objects.bulk_create(draft.thumbnail for draft in new)
    Item.objects.bulk_update(changed.values(), ["caption", "group"])
    dataset.adjust_counts({"": len(new)})

    by_source = defaultdict(list)
    for draft in drafts:
        if draft.label:
            by_source[draft.label_source].append((draft.item.pk, draft.label))
    for source, labels in by_source.items():
        import_labels(dataset, labels, author, source)
    return len(new)


def _absorb(item: Item, arrival: Item) -> bool:
    before = item.caption, item.group_id
    item.caption, item.group_id = arrival.caption or item.caption, arrival.group_id or item.group_id
    return (item.caption, item.group_id) != before


def ensure_groups(dataset: Dataset, named: Iterable[tuple[str, str]]) -> dict[str, int]:
    """Ids of the groups with these (name, patient), made where missing. Hold the dataset's lock."""
    patients: dict[str, str] = {}
    for name, patient in named:
        if name:
            patients[name] = patient or patients.get(name, "")
    known = {group.name: group for group in dataset.groups.filter(name__in=patients)}
    for name, group in known.items():
        if patients[name] not in ("", group.patient):
            group.patient = patients[name]
            group.save(update_fields=["patient"])
    made = Group.objects.bulk_create(
        Group(dataset=dataset, name=name, patient=patient)
        for name, patient in patients.items()
        if name not in known
    )
    return {group.name: group.pk for group in [*known.values(), *made]}


class Card(NamedTuple):
    """What templates/datasets/_cards.html shows of an item."""

    id: int
    name: str
    label: str
    label_source: str
    predicted: str
    score: float | None
    flags: str
    caption: str
    picture: str
    note: str = ""


def cards(dataset: Dataset, ids: Sequence[int]) -> list[Card]:
    """Cards in the order of `ids`. Items that were purged, or are not this dataset's, drop out."""
    # The dataset is checked here, as a filter on it would tempt SQLite away from the primary key.
    rows = Item.objects.filter(pk__in=ids).values_list(
        "dataset_id", "thumbnail__media_type", "thumbnail__data", *Card._fields[:-2]
    )
    found = {
        row[3]: Card._make([*row[3:], data_url(row[2], row[1]), ""])
        for row in rows
        if row[0] == dataset.pk
    }
    return [found[pk] for pk in ids if pk in found]


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
