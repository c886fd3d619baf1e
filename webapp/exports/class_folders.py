"""A ZIP of the original images, a folder per label, with the tables that an import reads."""

import io
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZipFile, ZipInfo

from core.csv_out import write_csv
from core.file_names import is_image
from webapp.datasets.models import DISPUTED, Dataset
from webapp.exports.table import described_by
from webapp.panels.articles import CREDIT


def write(dataset: Dataset, target: Path) -> None:
    columns = described_by(dataset)
    with ZipFile(target, "w") as archive:
        rows = _add_images(archive, dataset, columns.values())
        _add_table(archive, "labels.csv", ["file", *columns, "original_name"], rows)
        if dataset.groups.exists():
            _add_groups(archive, dataset)


def _add_images(archive: ZipFile, dataset: Dataset, fields: Iterable[str]) -> Iterator[list]:
    """Yields each image's row of labels.csv."""
    paths = _Paths()
    items = dataset.live_items.order_by("pk").values_list("name", "file", *fields)
    for name, sha, label, source, *facts in items.iterator(2000):
        if label == DISPUTED:
            label, source = "", DISPUTED
        path = paths.place(label or "unlabelled", name, sha)
        archive.writestr(ZipInfo(path), dataset.file_path(sha).read_bytes())
        yield [path, label, source, *facts, name]


class _Paths:
    """Keeps file names, by which an import knows the items that it has already."""

    def __init__(self) -> None:
        self.uses: Counter[tuple[str, str]] = Counter()

    def place(self, folder: str, name: str, sha: str) -> str:
        title = PurePosixPath(name).name.strip().lstrip(".~")
        if not is_image(title):
            title += ".png"
        # Two fields or articles may hold the same picture, which an import would take for one.
        if (copy := self._count(sha, title)) > 1:
            title = f"copy-{copy}-{title}"
        if (namesake := self._count(folder, title)) > 1:
            folder += f"/same-name-{namesake}"
        return f"{folder}/{title}"

    def _count(self, scope: str, title: str) -> int:
        key = scope, title.casefold()
        self.uses[key] += 1
        return self.uses[key]


def _add_groups(archive: ZipFile, dataset: Dataset) -> None:
    if dataset.kind == Dataset.Kind.FIGURES:
        header = ["article", *CREDIT]
        rows: Iterable = dataset.groups.values_list("name", *header[1:])
    else:
        header = ["slide", "status", "patient", "red_cells", "volume_ul"]
        # Three decimals, as in 1.125, could be read as thousands.
        rows = (
            [*row, volume and f"{volume:.9f}"]
            for *row, volume in dataset.groups.values_list("name", *header[1:])
        )
    _add_table(archive, f"{header[0]}s.csv", header, rows)


def _add_table(archive: ZipFile, name: str, header: list[str], rows: Iterable[Any]) -> None:
    # By way of a file, as making the rows may add other members.
    with io.TextIOWrapper(TemporaryFile(), "utf-8-sig", newline="") as table:
        write_csv(table, header, rows)
        table.seek(0)
        with archive.open(ZipInfo(name), "w") as member:
            shutil.copyfileobj(table.buffer, member)
