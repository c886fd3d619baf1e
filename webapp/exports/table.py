"""A dataset as one CSV table."""

from pathlib import Path

import numpy as np

from core.csv_out import write_csv
from webapp.datasets.models import Dataset

# Columns by heading, which are the ones that an import reads.
LABEL_COLUMNS = {"label": "label", "label_source": "label_source"}
KIND_COLUMNS = {
    "objects": {"slide": "group__name", "patient": "group__patient"},
    "figures": {"article": "group__name", "patient": "group__patient", "number": "number"},
}


def described_by(dataset: Dataset) -> dict[str, str]:
    """What people have said of an item: a field of Item for each heading."""
    return LABEL_COLUMNS | KIND_COLUMNS[dataset.kind] | {"caption": "caption"}


def write(dataset: Dataset, target: Path) -> None:
    predictions = {name: name for name in ("predicted", "score", "flags")}
    columns = {"file": "name"} | described_by(dataset) | predictions | {"item": "pk"}
    rows = dataset.live_items.order_by("pk").values_list(*columns.values())
    with target.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, columns, rows.iterator(5000), np.float32)
