"""Objects cut from fields: found, found again, or added by a person."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef

from core.errors import GlintError
from core.images import Image, encode_image, preview
from detection.find import find_objects
from detection.find_boxes import box_centres, checked_size, cut_thumbnail, match_boxes
from webapp.batches import batches
from webapp.datasets.items import Draft, draft_item, identity, save_drafts
from webapp.datasets.models import Dataset, Item, Original, Thumbnail
from webapp.datasets.purge import delete_items
from webapp.labels.models import LabelEvent
from webapp.registry.models import Prediction, Run
from webapp.slides.models import FieldPreview, KeptObject

PREVIEW_SIDE = 320
NO_PREDICTION = {"predicted": "", "score": None, "uncertainty": None, "flags": ""}


def cut_object(dataset: Dataset, field: Original, image: Image, box: Sequence[int]) -> Draft:
    thumbnail = cut_thumbnail(image, box, dataset.object_size)
    x, y = box_centres(box)[0].astype(int)
    suffix = "tif" if thumbnail.pixels.dtype.kind == "f" else "png"
    name = f"{field.name.rpartition('.')[0]}-x{x}-y{y}.{suffix}"
    own = identity(field.identity, *box)
    return draft_item(dataset, name, encode_image(thumbnail), thumbnail, identity=own, box=box)


@dataclass
class Finding:
    """What the finder makes of one field, set against the objects that the field has."""

    field: Original
    preview: FieldPreview
    new: list[Draft]
    # Fresh cuts of the objects that stay, by item id.
    cuts: dict[int, Draft]
    # Item ids.
    matched: list[int]
    lost: list[int]


def search_field(dataset: Dataset, field: Original, image: Image) -> Finding:
    """The slow part: call it outside any transaction. The field need not be saved yet."""
    boxes = find_objects(image, dataset.object_size).tolist()
    old: dict[int, Any] = dict(field.items.values_list("pk", "box")) if field.pk else {}
    ids = list(old)
    pairs = match_boxes(list(old.values()), boxes) if old else []
    matched, taken = {ids[i]: boxes[j] for i, j in pairs}, {j for _, j in pairs}
    stay = {pk: old[pk] for pk in _touched(field)} | matched if old else {}
    shown, media_type = preview(image, PREVIEW_SIDE)
    return Finding(
        field,
        FieldPreview(data=shown, media_type=media_type),
        [cut_object(dataset, field, image, box) for j, box in enumerate(boxes) if j not in taken],
        {pk: cut_object(dataset, field, image, box) for pk, box in stay.items()},
        list(matched),
        [pk for pk in ids if pk not in matched],
    )


@transaction.atomic
def save_finding(dataset: Dataset, finding: Finding) -> Counter[str]:
    """Returns numbers of objects by what became of them. The field must be saved by now."""
    dataset.lock()
    field = finding.preview.field = finding.field
    finding.preview.save()
    # Asked again, as someone may have labelled an object since the search.
    touched = _touched(field)
    kept = [pk for pk in finding.lost if pk in touched]
    gone = [pk for pk in finding.lost if pk not in touched]
    for batch in batches(gone):
        _remove(dataset, batch)
    for batch in batches(finding.matched):
        KeptObject.objects.filter(pk__in=batch).update(found=True)
    KeptObject.objects.bulk_create(
        [KeptObject(item_id=pk) for pk in kept],
        update_conflicts=True,
        update_fields=["found"],
        unique_fields=["item"],
    )
    for item in field.items.all() if finding.cuts else ():
        if item.pk in finding.cuts:
            _replace_cut(item, finding.cuts[item.pk])
    added = sum(_save_new(dataset, field, batch) for batch in batches(finding.new))
    return Counter(new=added, same=len(finding.matched), kept=len(kept), removed=len(gone))


def add_object(field: Original, x: int, y: int, author: User) -> Item:
    """Add the object that the finder missed at this pixel."""
    dataset = field.dataset
    if dataset.archived:
        raise GlintError("This dataset is archived. Restore it before adding to it.")
    image = dataset.read_image(field.file)
    height, width = image.pixels.shape[:2]
    if not (0 <= x < width and 0 <= y < height):
        raise GlintError("That point lies outside the field.")
    # Near an edge the box shrinks on both sides, so that its centre stays on the object.
    half = checked_size(dataset.object_size) // 2
    across, down = min(half, x, width - 1 - x), min(half, y, height - 1 - y)
    box = [x - across, y - down, x + across + 1, y + down + 1]
    draft = cut_object(dataset, field, image, box)
    with transaction.atomic():
        dataset.lock()
        others: list[Any] = list(field.items.values_list("box", "archived"))
        for same, _ in match_boxes([other for other, _ in others], [box]):
            raise GlintError(f"There is {'an archived' if others[same][1] else 'an'} object there.")
        _save_new(dataset, field, [draft])
        KeptObject.objects.create(item=draft.item, added_by=author)
    return draft.item


def _touched(field: Original) -> set[int]:
    """The objects that hold a person's work: any label ever given, or being added or archived."""
    rows = field.items.annotate(labelled=Exists(LabelEvent.objects.filter(item=OuterRef("pk"))))
    return {
        pk for pk, *marks in rows.values_list("pk", "labelled", "kept", "archived") if any(marks)
    }


def _save_new(dataset: Dataset, field: Original, drafts: Sequence[Draft]) -> int:
    for draft in drafts:
        draft.item.original_id, draft.item.group_id = field.pk, field.group_id
    return save_drafts(dataset, drafts, None)


def _replace_cut(item: Item, cut: Draft) -> None:
    if (item.file, item.box) == (cut.item.file, cut.item.box):
        return
    names = ("identity", "file", "width", "height", "fingerprint", "box")
    changes = {name: getattr(cut.item, name) for name in names}
    stale = NO_PREDICTION if item.file != cut.item.file else {}
    Item.objects.filter(pk=item.pk).update(**changes, **stale)
    shown = cut.thumbnail
    Thumbnail.objects.filter(pk=item.pk).update(data=shown.data, media_type=shown.media_type)


def _remove(dataset: Dataset, ids: Sequence[int]) -> None:
    """Objects that were never labelled, and so are in no snapshot."""
    predictions = Prediction.objects.filter(item__in=ids).values_list("run", "label")
    for run_id, label, count in predictions.annotate(Count("pk")):
        run = Run.objects.get(pk=run_id)
        run.counts[label] -= count
        run.save(update_fields=["counts"])
    delete_items(dataset, ids)
