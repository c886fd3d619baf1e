"""Computing and saving a figure's panels, and the jobs that do it for a dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from core.errors import GlintError
from core.images import Image, preview
from glint.panels import describe_panels, panel_boxes
from webapp.datasets.items import THUMBNAIL_SIDE, identity
from webapp.datasets.models import Dataset, Item
from webapp.jobs import services as jobs
from webapp.jobs.models import Job
from webapp.labels.models import Source
from webapp.panels.models import Origin, Panel, PanelThumbnail, Split, Trial
from webapp.registry.models import ModelVersion

Box = list[int]
RELEASE = metadata.version("glintlab")
TRUTH = (Origin.PERSON, Origin.IMPORT)


class Figure(NamedTuple):
    """What decides a figure's panels. `origin` and `basis` are None before it has any."""

    id: int
    label: str
    label_source: str
    predicted: str
    caption: str
    origin: str | None
    basis: str | None
    serial: int | None

    @property
    def verdict(self) -> str:
        """A label outranks the prediction, unless it is only an earlier prediction, accepted."""
        label = self.label if self.label in ("compound", "single") else ""
        if self.label_source == Source.MODEL:
            return self.predicted or label
        return label or self.predicted

    def basis_with(self, version: ModelVersion | None) -> str:
        if self.origin in TRUTH or self.verdict != "compound":
            return identity(self.caption, RELEASE)
        return identity(self.caption, RELEASE, version and version.file)

    def is_due(self, version: ModelVersion | None) -> bool:
        return bool(self.verdict or self.origin) and self.basis != self.basis_with(version)


def figures_of(items: QuerySet[Item]) -> Iterator[Figure]:
    columns = [*Figure._fields[:5], *(f"split__{name}" for name in Figure._fields[5:])]
    return map(Figure._make, items.order_by("pk").values_list(*columns).iterator(5000))


def due_figures(dataset: Dataset, version: ModelVersion | None) -> list[int]:
    """Figures that are new, or have another verdict or caption than when they were split."""
    return [figure.id for figure in figures_of(dataset.live_items) if figure.is_due(version)]


def boxes_of(item_id: int) -> list[Box]:
    panels = Panel.objects.filter(item=item_id).order_by("position")
    return list(panels.values_list("box", flat=True))


@dataclass
class SplitDraft:
    """A figure's next panels. `split.serial` is one more than that of the state they follow."""

    split: Split
    panels: list[Panel]
    thumbnails: list[PanelThumbnail]


def draft_split(
    item: Item, image: Image, boxes: Sequence[Box], origin: str, basis: str, after: int | None
) -> SplitDraft:
    """The slow part of saving boxes: call it outside any transaction."""
    own = {"item_id": item.pk, "dataset_id": item.dataset_id}
    panels, thumbnails = [], []
    for position, (*box, letter, caption) in enumerate(describe_panels(image, boxes, item.caption)):
        panels.append(Panel(position=position + 1, box=box, letter=letter, caption=caption, **own))
        if panels[-1].box != [0, 0, item.width, item.height]:
            data, media_type = preview(crop(image, panels[-1].box), THUMBNAIL_SIDE["figures"])
            thumbnails.append(PanelThumbnail(panel=panels[-1], data=data, media_type=media_type))
    split = Split(origin=origin, basis=basis, serial=(after or 0) + 1, **own)
    return SplitDraft(split, panels, thumbnails)


def redraft(item: Item, figure: Figure, version: ModelVersion | None) -> SplitDraft:
    """Split the figure anew. True boxes stay, and only take their parts of its caption again."""
    image = item.read_image()
    if figure.origin in TRUTH:
        boxes = boxes_of(item.pk)
    else:
        boxes = splitter_boxes(image, figure.verdict == "compound", version, figure.caption)
    origin = figure.origin or Origin.SPLITTER
    return draft_split(item, image, boxes, origin, figure.basis_with(version), figure.serial)


def splitter_boxes(
    image: Image, compound: bool, version: ModelVersion | None, caption: str
) -> list[Box]:
    return panel_boxes(
        image, compound, version.load().method if version else None, caption
    ).tolist()


def crop(image: Image, box: Box) -> Image:
    x0, y0, x1, y1 = box
    return replace(image, pixels=image.pixels[y0:y1, x0:x1].copy())


@transaction.atomic
def save_splits(dataset: Dataset, drafts: Sequence[SplitDraft]) -> int:
    """Save the drafts of figures that nobody has changed meanwhile, and return their number."""
    dataset.lock()
    items = Item.objects.filter(pk__in=[draft.split.pk for draft in drafts])
    following = {pk: (serial or 0) + 1 for pk, serial in items.values_list("pk", "split__serial")}
    fresh = [draft for draft in drafts if following.get(draft.split.pk) == draft.split.serial]
    ids = [draft.split.pk for draft in fresh]
    Panel.objects.filter(item__in=ids).delete()
    Split.objects.filter(pk__in=ids).delete()
    Split.objects.bulk_create(draft.split for draft in fresh)
    Panel.objects.bulk_create(panel for draft in fresh for panel in draft.panels)
    PanelThumbnail.objects.bulk_create(each for draft in fresh for each in draft.thumbnails)
    return len(fresh)


def splitting_version(dataset: Dataset) -> ModelVersion | None:
    """The model whose verdicts the figures carry."""
    run = dataset.runs.select_related("version").first()
    return run.version if run else dataset.default_model


@transaction.atomic
def start_splitting(dataset: Dataset, author: User | None, after: Job | None = None) -> Job:
    """Bring the panels up to date. Each job that it comes `after` gets a run of its own."""
    _require_figures(dataset)
    title, params = f"Split the figures of {dataset}", {"after": after and after.pk}
    job, _ = jobs.submit("splitting", title, dataset, author, params)
    jobs.show_result_at(job, reverse("panels", args=[dataset.pk]))
    return job


def true_figures(dataset: Dataset) -> QuerySet[Split]:
    return dataset.splits.filter(origin__in=TRUTH, item__archived=False)


@transaction.atomic
def start_trial(dataset: Dataset, author: User | None) -> Trial:
    _require_figures(dataset)
    if not true_figures(dataset).exists():
        raise GlintError("No figure has true boxes yet. Correct or confirm some figures' panels.")
    job, new = jobs.submit("panel_trial", f"Score the splitter on {dataset}", dataset, author, {})
    if new:
        trial = dataset.panel_trials.create(job=job, version=splitting_version(dataset))
        jobs.show_result_at(job, trial.get_absolute_url())
    return job.panel_trial


def _require_figures(dataset: Dataset) -> None:
    if dataset.kind != Dataset.Kind.FIGURES:
        raise GlintError(f"{dataset} holds {dataset.kind}, and only figures have panels.")
