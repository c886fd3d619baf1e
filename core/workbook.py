"""The cells of an xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from core import limits
from core.errors import GlintError

MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')

warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")  # unsupported styles


class Number(str):
    """A workbook's numeric cell as text. Its point is a decimal point in any locale."""


def check_size(size: int, limit: int = limits.MAX_TABLE_BYTES) -> None:
    if size > limit:
        raise GlintError(f"The table is larger than the limit of {limit // limits.MB} MB.")


def read_sheets(data: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The title and rows of each visible sheet. A lone sheet's title is left empty."""
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        plausible = max(10 * limits.MB, len(data) * limits.MAX_WORKBOOK_EXPANSION)
        check_size(sum(part.file_size for part in parts), min(plausible, limits.MAX_WORKBOOK_BYTES))
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
            raise zipfile.BadZipFile("only deflate stops at the declared size")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except GlintError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise GlintError("This is not a readable workbook: save it as xlsx or CSV.") from error
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in shown:
        yield sheet.title if len(shown) > 1 else "", _rows(sheet)


def _rows(sheet: Any) -> Iterator[list[str]]:
    """A cell merged down several rows, as people do with a slide's name, counts for each."""
    try:
        sheet.reset_dimensions()  # Some writers state a size that cuts rows off.
        merges = _merges(sheet)
        carried: dict[int, tuple[str, int]] = {}
        for number, values in enumerate(sheet.values, 1):
            row = ["" if value is None else _text(value) for value in values]
            carried = {at: held for at, held in carried.items() if held[1] >= number}
            for at, last in merges.get(number, ()):
                carried[at] = row[at] if at < len(row) else "", last
            for at, (text, _) in carried.items():
                row += [""] * (at + 1 - len(row))
                row[at] = text
            yield row
    except Exception as error:
        raise GlintError("The workbook is damaged, and not all rows were read.") from error


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """First row -> (column, last row). openpyxl gives these only with all cells in memory."""
    from openpyxl.utils import column_index_from_string

    merges = defaultdict(list)
    with sheet._get_source() as source:
        for letters, first, last in MERGED_RANGE.findall(source.read()):
            merges[int(first)].append((column_index_from_string(letters.decode()) - 1, int(last)))
    return merges


def _text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(str(value).removesuffix(".0"))
    return str(value)
