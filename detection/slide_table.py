"""What a lab knows about its slides: status, patient, and how much blood was examined."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from core.errors import GlintError, Problem
from core.file_names import title_of
from core.label_table import (
    FILE_HEADINGS,
    NO_VALUE,
    PATIENT_HEADINGS,
    SLIDE_HEADINGS,
    VAGUE_HEADINGS,
)
from core.table_numbers import decimal_mark_of, parse_number
from core.tables import Table, header_key, is_table, read_tables

MICROLITRES = {"ul": 1, "ml": 1000, "nl": 0.001}
_VOLUMES = ("volume", "volumeexamined", "examinedvolume", "bloodvolume", "vol")
_UNITS = ("ul", "inul", "microlitres", "microliters", "ml", "inml", "nl", "innl", "")
HEADINGS = {
    "slide": f"{SLIDE_HEADINGS} slides slideno slidenumber",
    "status": "status knownstatus slidestatus malariastatus diagnosis label",
    "patient": PATIENT_HEADINGS,
    "red_cells": (
        "redcells redcellsexamined redcellcount redbloodcells rbc rbcs rbccount rbcsexamined "
        "erythrocytes"
    ),
    "volume_ul": " ".join(volume + unit for unit in _UNITS for volume in _VOLUMES),
    "file": FILE_HEADINGS,
}
NOT_SLIDES = ("", "total", "totals", "sum", "mean", "average")
STATUSES = {
    **dict.fromkeys(("positive", "pos", "+", "1", "yes", "y", "true", "infected"), "positive"),
    **dict.fromkeys(("negative", "neg", "0", "no", "n", "false", "uninfected"), "negative"),
}


class SlideRow(NamedTuple):
    name: str
    status: Literal["positive", "negative", ""] = ""
    patient: str = ""
    red_cells: int | None = None
    volume_ul: float | None = None


def read_slide_tables(files: Mapping[str, Path]) -> tuple[list[SlideRow], list[Problem]]:
    """A row per slide, from every table with a slide column and no file column.

    A value that can't be read, or on which rows conflict, is reported and left empty.
    """
    slides: dict[str, dict[str, Any]] = {}
    problems = []
    for name in filter(is_table, files):
        meant = "slide" in title_of(name) and not title_of(name).endswith(".txt")
        understood = False
        try:
            for table in read_tables(files[name], HEADINGS):
                understood |= "slide" in table.columns or "file" in table.columns
                if _is_slide_table(table, title_of(name)):
                    meant = True
                    problems += [Problem(name, message) for message in _read(table, slides)]
            if not understood:
                raise GlintError(
                    "A slide table needs a 'slide' column, and one of 'status', 'patient', "
                    "'red_cells' or 'volume_ul'."
                )
        except GlintError as error:
            if meant:
                problems.append(Problem(name, str(error)))
    rows = [
        SlideRow(name, **{column: value for column, value in known.items() if value is not None})
        for name, known in slides.items()
    ]
    return rows, problems


def _is_slide_table(table: Table, title: str) -> bool:
    keys = set(map(header_key, table.header))
    # "id, slide, label" labels objects, and an object's label must not become its slide's status.
    of_objects = "label" in keys and keys & set(VAGUE_HEADINGS.split()) and "slide" not in title
    return "slide" in table.columns and "file" not in table.columns and not of_objects


def _read(table: Table, slides: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Add the table's rows to `slides`, and yield what is wrong with them."""
    records, faults = table.records()
    yield from faults
    volumes = (_split_unit(record.get("volume_ul", ""))[0] for _, record in records)
    mark = decimal_mark_of(volumes)
    for row, record in records:
        if not (name := str(record.pop("slide"))):
            yield f"{table.where(row)}: It names no slide."
            continue
        if header_key(name) in NOT_SLIDES:
            continue
        known = slides.setdefault(name, {})
        for column, text in record.items():
            try:
                value = _value(table, column, text, mark)
            except GlintError as error:
                yield f"{table.where(row)}, {table.header[table.columns[column]]}: {error}"
                continue
            if value is not None and known.setdefault(column, value) != value:
                known[column] = None
                yield (
                    f"{table.where(row)}: Rows for slide {name[:80]!r} conflict in "
                    f"{table.header[table.columns[column]]}, which is left empty."
                )


def _value(table: Table, column: str, text: str, mark: str) -> str | float | None:
    word = re.sub(r"[.,]0+$", "", text[:80].lower())
    if column == "status" and word == "-":
        raise GlintError("'-' could mean negative or unknown: write 'negative', or nothing.")
    if word in NO_VALUE or word in ("unknown", "?"):
        return None
    if column == "patient":
        return str(text)
    if column == "status":
        if word not in STATUSES:
            raise GlintError(f"{text[:80]!r} is not 'positive' or 'negative'.")
        return STATUSES[word]
    if column == "red_cells":
        value: float = int(parse_number(text, whole=True))
    else:
        number, unit = _split_unit(text)
        unit = unit or header_key(table.header[table.columns[column]])[-2:]
        if table.delimiter == "," and "," not in number:
            mark = mark or "."  # Spreadsheets with a decimal comma part cells with semicolons.
        value = parse_number(number, mark) * MICROLITRES.get(unit, 1)
    if not value:
        raise GlintError("It must be more than 0, or empty.")
    return value


def _split_unit(text: str) -> tuple[str, str]:
    unit = header_key(text[-2:])
    return (text[:-2].strip(), unit) if unit in MICROLITRES else (text, "")
