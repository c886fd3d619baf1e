"""The one reader of CSV, TSV and xlsx tables, as people and spreadsheets save them."""

import csv
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core import limits
from core.csv_out import unescape
from core.errors import GlintError

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
DELIMITERS = "\t;,|"
# A header is looked for in this many rows, which leaves room for titles and notes above it.
HEAD_ROWS = 50

warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")  # unsupported styles


class Number(str):
    """A workbook's numeric cell as text. Its point is a decimal point in any locale."""


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


@dataclass
class Table:
    """One sheet. `header` is empty where none was found, and `rows` can be read once."""

    sheet: str  # named only in a workbook with several
    delimiter: str  # empty in a workbook
    header: list[str]
    columns: dict[str, int]
    rows: Iterator[Row]

    def where(self, row: Row) -> str:
        return f"Sheet {self.sheet!r}, row {row.number}" if self.sheet else f"Row {row.number}"

    def record(self, row: Row) -> dict[str, str]:
        """The row's value for each known column. Raises GlintError if its cells have slipped."""
        cells, width = row.cells, len(self.header)
        if len(cells) > width and self.delimiter:
            if self.columns.get("caption") != width - 1:
                raise GlintError(
                    f"It has {len(cells)} cells for {width} columns: "
                    f"put quotes around text that holds {self.delimiter!r}."
                )
            glue = " " if self.delimiter == "\t" else self.delimiter + " "
            cells = [*cells[: width - 1], glue.join(cells[width - 1 :])]
        return {name: cells[i] if i < len(cells) else "" for name, i in self.columns.items()}


def is_table(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES)


def header_key(text: str) -> str:
    """A heading without case, spaces or signs: "Volume (µL)" gives "volumeul"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold()).replace("μ", "u")


def read_tables(path: Path, spellings: Mapping[str, str]) -> Iterator[Table]:
    """Every sheet of a file, whatever it is called. Raises GlintError, also while rows are read.

    `spellings` gives each wanted column's header keys, best first, separated by spaces. The
    header is the first row with the most of them, and has at least two.
    """
    try:
        _check_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise GlintError(f"The file can't be opened: {error.strerror}.") from None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise GlintError("This is an old or password-protected workbook: save it as xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        for sheet, rows in _sheets(data):
            yield _table(sheet, "", _tidy(rows), spellings)
        return
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    delimiter = max(DELIMITERS, key=lambda d: _fit(text[:100_000], d, spellings))
    yield _table("", delimiter, _tidy(_text_rows(text, delimiter)), spellings)


def _table(sheet: str, delimiter: str, rows: Iterator[Row], spellings: Mapping[str, str]) -> Table:
    head: list[Row] = []
    try:
        head.extend(itertools.islice(rows, HEAD_ROWS))
    except GlintError as error:  # The rows before the damage still count.
        rows = _failing(error)
    found = [_columns(row.cells, spellings) for row in head]
    columns = max(found, key=len, default={})
    if len(columns) < 2:
        return Table(sheet, delimiter, [], {}, itertools.chain(head, rows))
    at = found.index(columns)
    header = head[at].cells
    body = (row for row in itertools.chain(head[at + 1 :], rows) if row.cells != header)
    return Table(sheet, delimiter, header, columns, body)


def _failing(error: GlintError) -> Iterator[Row]:
    yield from ()
    raise error


def _columns(cells: list[str], spellings: Mapping[str, str]) -> dict[str, int]:
    place = {header_key(cell[:80]): i for i, cell in reversed(list(enumerate(cells[:1000])))}
    return {
        name: places[0]
        for name, keys in spellings.items()
        if (places := [place[key] for key in keys.split() if key in place])
    }


def _fit(text: str, delimiter: str, spellings: Mapping[str, str]) -> tuple[int, int]:
    """How well a delimiter explains the first rows: by its header, else by the rows it splits."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(itertools.islice(filter(any, reader), HEAD_ROWS))
    known = max((len(_columns(row, spellings)) for row in rows), default=0)
    return known if known > 1 else 0, sum(len(row) > 1 for row in rows)


def _text_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    if delimiter == "\t" and not _is_quoted_tsv(text):
        yield from (line.split("\t") for line in io.StringIO(text, newline=""))
        return
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline="")
        ended = True

    number = 0
    try:
        for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if ended:  # Only an open quote makes the reader look past the last line.
                raise csv.Error
            number += 1
            yield row
    except csv.Error:
        raise GlintError(
            f"Row {number + 1} opens a quote that never closes, or has an enormous cell: "
            "the rows from there on were not read."
        ) from None


def _is_quoted_tsv(text: str) -> bool:
    """Spreadsheets quote cells. Scripts and ImageCLEF don't, so a caption may start with '"'."""
    if '"' not in text:
        return False
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True)
    try:
        return not any("\t" in cell.partition("\n")[2] for row in rows for cell in row)
    except csv.Error:
        return False


def _sheets(data: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            _check_size(sum(member.file_size for member in package.infolist()))
            if any(m.compress_type > zipfile.ZIP_DEFLATED for m in package.infolist()):
                raise zipfile.BadZipFile("only deflate stops at the declared size")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except GlintError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise GlintError("This is not a readable workbook: save it as xlsx or CSV.") from error
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in shown:
        sheet.reset_dimensions()  # Some writers state a size that cuts rows off.
        yield sheet.title if len(shown) > 1 else "", _sheet_rows(sheet.values)


def _sheet_rows(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    try:
        for row in rows:
            yield ["" if value is None else _cell_text(value) for value in row]
    except Exception as error:
        raise GlintError("The workbook is damaged: its last rows were not read.") from error


def _cell_text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(str(value).removesuffix(".0"))
    return str(value)


def _tidy(rows: Iterable[list[str]]) -> Iterator[Row]:
    """Rows that hold something, without stray spaces or empty cells at their end."""
    cell_count = 0
    for number, row in enumerate(rows, 1):
        cell_count += len(row)
        if number > limits.MAX_TABLE_ROWS or cell_count > limits.MAX_TABLE_CELLS:
            raise GlintError(
                f"The table passes the limit of {limits.MAX_TABLE_ROWS:,} rows or "
                f"{limits.MAX_TABLE_CELLS:,} cells at row {number}."
            )
        if not any(row):
            continue
        cells = [
            c if type(c) is Number else unescape(c.strip().strip("\ufeff\u200b").replace("\0", ""))
            for c in row
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _check_size(size: int) -> None:
    if size > limits.MAX_TABLE_BYTES:
        raise GlintError(
            f"The table is larger than the limit of {limits.MAX_TABLE_BYTES // limits.MB} MB."
        )
