"""Changing a figure's boxes. Each change applies to the boxes as they are then, and is kept."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import GlintError
from figures.panels import reading_order
from webapp.datasets.models import Item
from webapp.panels.models import Origin, Revision
from webapp.panels.services import Box, Figure, boxes_of, draft_split, figures_of, save_splits

MOST_BOXES = 200
ATTEMPTS = 20
CHANGED_MEANWHILE = "That box had been changed in the meantime"


class Outcome(NamedTuple):
    """`boxes` is None where nothing changes. `notice` is for the person who asked."""

    boxes: Sequence[Box] | None
    summary: str = ""
    notice: str = ""
    origin: str = Origin.PERSON


def change_box(item: Item, old: Box | None, new: Box | None, author: User) -> str:
    """Add (no `old`), delete (no `new`) or replace one box. Sending it again does no harm.

    Where someone else got to `old` first, their box stays, and the answer says so.
    """
    if new:
        _check(item, [new])

    def apply(figure: Figure, boxes: list[Box]) -> Outcome:
        rest = [box for box in boxes if box not in (old, new)]
        if old in boxes and new != old:
            if not new:
                return Outcome(rest, "Deleted a box")
            return Outcome(
                [*rest, new], "Moved a box" if _size(old) == _size(new) else "Resized a box"
            )
        if not new:
            return Outcome(None, notice=f"{CHANGED_MEANWHILE}, so nothing was deleted.")
        if new in boxes:
            return Outcome(None)
        notice = f"{CHANGED_MEANWHILE}, so yours was added. Delete any that is one too many."
        return Outcome([*rest, new], "Added a box", notice if old else "")

    return _revise(item, author, apply).notice


def confirm(item: Item, seen: Sequence[Box], author: User) -> str:
    """Make the boxes that the author saw count as truth, unchanged."""

    def apply(figure: Figure, boxes: list[Box]) -> Outcome:
        if sorted(boxes) != sorted(seen):
            return Outcome(None, notice="The boxes were changed in the meantime. Look again.")
        due = boxes and figure.origin == Origin.SPLITTER
        return Outcome(boxes if due else None, "Confirmed the boxes")

    return _revise(item, author, apply).notice


def restore(revision: Revision, author: User) -> None:
    """Going back to the splitter's boxes hands the figure back to the splitter."""
    uncorrected = revision.origin == Origin.SPLITTER
    summary = "Went back to the splitter's boxes" if uncorrected else "Restored earlier boxes"
    outcome = Outcome(revision.boxes, summary, origin=revision.origin)
    _revise(revision.item, author, lambda figure, boxes: outcome)


def import_boxes(item: Item, given: Sequence[Sequence[int]], author: User | None) -> Outcome:
    """Boxes that came with the data. They never replace a person's."""
    if not given:
        raise GlintError("The annotation has no panels.")
    cut = [[x0, y0, min(x1, item.width), min(y1, item.height)] for x0, y0, x1, y1 in given]
    # A few pixels over the edge are a slip. More means that the boxes are of another picture.
    reach = max(max(x1 / item.width, y1 / item.height) for *_, x1, y1 in given)
    if reach > 1.05 or len(cut) > MOST_BOXES:
        cut = [list(box) for box in given]
    _check(item, cut)

    def apply(figure: Figure, boxes: list[Box]) -> Outcome:
        if figure.origin != Origin.SPLITTER and sorted(boxes) == sorted(cut):
            return Outcome(None)
        if figure.origin == Origin.PERSON:
            return Outcome(None, notice="Its boxes were corrected here, and the correction stays.")
        return Outcome(cut, "Imported the boxes", origin=Origin.IMPORT)

    return _revise(item, author, apply)


def _revise(
    item: Item, author: User | None, apply: Callable[[Figure, list[Box]], Outcome]
) -> Outcome:
    """Letters and thumbnails are made outside the lock, so start over if another save won."""
    image = item.read_image()
    for _ in range(ATTEMPTS):
        (figure,) = figures_of(Item.objects.filter(pk=item.pk))
        before = boxes_of(item.pk)
        outcome = apply(figure, before)
        if outcome.boxes is None:
            return outcome
        _check(item, outcome.boxes)
        boxes = reading_order(outcome.boxes).tolist() if outcome.boxes else []
        item.caption = figure.caption
        truth = figure._replace(origin=outcome.origin)
        basis = "" if outcome.origin == Origin.SPLITTER else truth.basis_with(None)
        draft = draft_split(item, image, boxes, outcome.origin, basis, figure.serial)
        with transaction.atomic():
            if not save_splits(item.dataset, [draft]):
                continue
            history = item.panel_revisions
            # The splitter's boxes enter the history only here, so re-runs don't fill it.
            if figure.origin == Origin.SPLITTER:
                history.create(origin=figure.origin, summary="The splitter's boxes", boxes=before)
            history.create(
                author=author, origin=outcome.origin, summary=outcome.summary, boxes=boxes
            )
            return outcome
    raise GlintError("This figure is being changed too quickly by others. Try again.")


def _check(item: Item, boxes: Sequence[Box]) -> None:
    if len(boxes) > MOST_BOXES:
        raise GlintError(f"A figure has at most {MOST_BOXES} panels.")
    for x0, y0, x1, y1 in boxes:
        if not (0 <= x0 < x1 <= item.width and 0 <= y0 < y1 <= item.height):
            raise GlintError(
                f"The box {x0}, {y0}, {x1}, {y1} has no area, or doesn't lie within the "
                f"figure's {item.width} × {item.height} pixels."
            )


def _size(box: Box | None) -> tuple[int, int] | None:
    return (box[2] - box[0], box[3] - box[1]) if box else None
