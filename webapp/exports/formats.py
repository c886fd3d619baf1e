"""What a dataset can be exported as. A new format is one line here, and its function."""

from pathlib import Path
from typing import NamedTuple

from django.utils.module_loading import import_string

from webapp.datasets.models import Dataset


class Format(NamedTuple):
    title: str
    # The kind of dataset that it suits, or "" for both.
    kind: str
    suffix: str
    # Names a function of (dataset, target path). A worker calls it, outside any transaction.
    writer: str
    help: str = ""

    def write(self, dataset: Dataset, target: Path) -> None:
        import_string(self.writer)(dataset, target)


FORMATS = {
    "table": Format(
        "Table",
        "",
        ".csv",
        "webapp.exports.table.write",
        "A row per image, with its label, where it came from, and its latest prediction.",
    ),
    "folders": Format(
        "Images in class folders",
        "",
        ".zip",
        "webapp.exports.class_folders.write",
        "The original images, a folder per label, with their tables. It imports back into Glint.",
    ),
    "panels": Format(
        "Panel crops",
        "figures",
        ".zip",
        "webapp.panels.exports.write_crops",
        "Each panel at full size, and a table of its article, DOI, licence, box and caption.",
    ),
    "coco": Format(
        "Panel boxes for COCO",
        "figures",
        ".json",
        "webapp.panels.exports.write_coco",
        "Boxes with their letters and captions, for object-detection tools.",
    ),
    "imageclef": Format(
        "Panel boxes for ImageCLEF",
        "figures",
        ".xml",
        "webapp.panels.exports.write_imageclef",
        "Boxes in the layout of ImageCLEF's figure separation task.",
    ),
}


def formats_for(dataset: Dataset) -> dict[str, Format]:
    return {key: format for key, format in FORMATS.items() if format.kind in ("", dataset.kind)}
