"""A dataset's panels as crops, COCO JSON and ImageCLEF XML. exports.formats lists these."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from core.csv_out import write_csv
from core.errors import GlintError
from core.file_names import is_image
from core.images import encode_image
from figures.coco import CocoFigure, coco_json
from figures.imageclef import write_separation
from webapp.datasets.models import Dataset, Group, Item
from webapp.panels.models import Panel
from webapp.panels.services import crop

COLUMNS = (
    *("file", "article", "doi", "licence", "figure", "x0", "y0", "x1", "y1", "letter", "caption"),
    *("title", "figure_file", "boxes_from"),
)


def write_crops(dataset: Dataset, target: Path) -> None:
    with (
        ZipFile(target, "w") as archive,
        NamedTemporaryFile("w", encoding="utf-8-sig", newline="", dir=target.parent) as table,
    ):
        write_csv(table, COLUMNS, _add_crops(archive, dataset))
        table.flush()
        archive.write(table.name, "panels.csv", ZIP_DEFLATED)


def write_coco(dataset: Dataset, target: Path) -> None:
    figures = (
        CocoFigure(
            item.name,
            item.width,
            item.height,
            [panel.box for panel in panels],
            [(panel.letter, panel.caption) for panel in panels],
            item.group.licence if item.group else "",
        )
        for item, panels in _figures(dataset)
    )
    target.write_text(coco_json(figures), encoding="utf-8")


def write_imageclef(dataset: Dataset, target: Path) -> None:
    """ImageCLEF names a figure without folder or extension. Namesakes keep theirs."""
    figures = [(i.pk, i.name, [panel.box for panel in own]) for i, own in _figures(dataset)]
    uses = Counter(form for _, name, _ in figures for form in {_stem(name), name})
    named = {
        next((n for n in (_stem(name), name) if uses[n] == 1), f"{name} ({pk})"): boxes
        for pk, name, boxes in figures
    }
    target.write_bytes(write_separation(named))


def _figures(dataset: Dataset) -> Iterator[tuple[Item, Sequence[Panel]]]:
    """From one query, so that a figure that is being corrected comes out whole."""
    rows = dataset.panels.filter(item__archived=False).order_by("item_id", "position")
    if not rows.exists():
        raise GlintError("There are no panels yet. Figures are split once a model has judged them.")
    panels = rows.select_related("item__group", "item__split").iterator(2000)
    for item, own in groupby(panels, lambda panel: panel.item):
        yield item, list(own)


def _add_crops(archive: ZipFile, dataset: Dataset) -> Iterator[list]:
    """Yields each crop's row of the table."""
    for item, panels in _figures(dataset):
        try:
            image = dataset.read_image(item.file)
        except GlintError as error:
            raise GlintError(f"{item.name}: {error}") from None
        article = item.group or Group()
        stem = re.sub(r"[^\w.-]+", "_", _stem(item.name))[:50]
        suffix = ".tif" if image.pixels.dtype.kind == "f" else ".png"
        for panel in panels:
            path = f"panels/{item.pk}-{stem}-{panel.position}{suffix}"
            archive.writestr(path, encode_image(crop(image, panel.box)))
            source = article.name, article.doi, article.licence, item.number
            rest = article.title, item.name, item.split.origin
            yield [path, *source, *panel.box, panel.letter, panel.caption, *rest]


def _stem(name: str) -> str:
    return PurePosixPath(name).stem if is_image(name) else PurePosixPath(name).name
