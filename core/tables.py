"""The one reader of CSV, TSV and xlsx tables, as people and spreadsheets save them."""

import csv
import itertools
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core import limits
from core.csv_out import unescape
from core.errors import GlintError
from core.file_names import is_junk, title_of
from core.workbook import Number, check_size, read_sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
DELIMITERS = "\t;,|"
# A header is looked for in this many rows, which leaves room for titles and notes above it.
HEAD_ROWS = 50
LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Binary files make it remark on stderr.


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
    head: list[Row]  # the first of the rows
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

    def records(self) -> tuple[list[tuple[Row, dict[str, str]]], list[str]]:
        """Each readable row with its record, and what is wrong with the others."""
        records, faults = [], []
        for row in self.rows:
            try:
                records.append((row, self.record(row)))
            except GlintError as error:
                faults.append(f"{self.where(row)}: {error}")
        return records, faults


def is_table(name: str) -> bool:
    return title_of(name).endswith(TABLE_SUFFIXES) and not is_junk(title_of(name))


def header_key(text: str) -> str:
    """A heading without case, spaces or signs: "Volume (µL)" gives "volumeul"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold()).replace("μ", "u")


def read_tables(path: Path, spellings: Mapping[str, str]) -> Iterator[Table]:
    """Every sheet of a file, whatever it is called. Raises GlintError, also while rows are read.

    `spellings` gives each wanted column's header keys, best first, separated by spaces. The
    header is the first row with the most of them, and has at least two.
    """
    try:
        check_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise GlintError(f"The file can't be opened: {error.strerror}.") from None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise GlintError("This is an old or password-protected workbook: save it as xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        for sheet, rows in read_sheets(data):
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
        return Table(sheet, delimiter, [], {}, head, itertools.chain(head, rows))
    at = found.index(columns)
    header = head[at].cells
    body: Iterator[Row] = (
        row for row in itertools.chain(head[at + 1 :], rows) if row.cells != header
    )
    keys = [header_key(cell) for cell in header]
    for i in columns.values():
        if keys.count(keys[i]) > 1:
            body = _failing(GlintError(f"Two columns are headed {header[i]!r}: rename one."))
    return Table(sheet, delimiter, header, columns, head[at + 1 :], body)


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


def _fit(text: str, delimiter: str, spellings: Mapping[str, str]) -> tuple[int, bool]:
    """How well a delimiter explains the first lines: by a header, else by being in most."""
    lines = list(itertools.islice(filter(str.strip, _lines(text)), HEAD_ROWS))
    known = max((len(_columns(line.split(delimiter), spellings)) for line in lines), default=0)
    return known if known > 1 else 0, 2 * sum(delimiter in line for line in lines) >= len(lines)


def _lines(text: str) -> Iterator[str]:
    """Unlike StringIO, holds no second copy of the text."""
    return (line[0] for line in LINE.finditer(text))


def _text_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    if delimiter != "\t" or _is_quoted_tsv(text):
        yield from _csv_rows(text, delimiter)
        return
    for line in _lines(text):
        _check_row_length(len(line))
        yield list(map(_unquote, line.split("\t")))


def _csv_rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    ended, number, length = False, 0, 0

    def lines() -> Iterator[str]:
        nonlocal ended, length
        for line in _lines(text):
            _check_row_length(length := length + len(line))
            yield line
        ended = True

    try:
        for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            if ended:  # Only an open quote makes the reader look past the last line.
                raise csv.Error
            number, length = number + 1, 0
            yield row
    except csv.Error:
        raise GlintError(
            f"Row {number + 1} opens a quote that never closes, or has an enormous cell: "
            "the rows from there on were not read."
        ) from None


def _check_row_length(length: int) -> None:
    if length > limits.MAX_ROW_CHARACTERS:
        raise GlintError(f"A row passes the limit of {limits.MAX_ROW_CHARACTERS:,} characters.")


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*+)"', cell.strip()) if '"' in cell else None
    return quoted[1].replace('""', '"') if quoted else cell


def _is_quoted_tsv(text: str) -> bool:
    """Spreadsheets quote cells. Scripts and ImageCLEF don't, so a caption may start with '"'."""
    if '"' not in text:
        return False
    rows = itertools.islice(_csv_rows(text, "\t", strict=True), limits.MAX_TABLE_ROWS)
    try:
        return not any("\t" in cell.partition("\n")[2] for row in rows for cell in row)
    except GlintError:
        return False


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
