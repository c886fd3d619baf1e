"""Titles, DOIs and licences from tables, such as those of an export or of `glint extract`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from core.errors import GlintError, Problem
from core.file_names import title_of
from core.tables import Table, is_table, read_tables

Credits = dict[str, dict[str, str]]
HEADINGS = {
    "article": "article articleid",
    "title": "title articletitle",
    "doi": "doi",
    "licence": "licence license",
}


def read_credits(files: Mapping[str, Path]) -> tuple[Credits, list[Problem]]:
    """By article. A value on which its rows differ is each figure's own, and is left empty."""
    credits: Credits = {}
    problems = []
    for name in filter(is_table, files):
        try:
            for table in read_tables(files[name], HEADINGS):
                if "article" in table.columns:
                    problems += [Problem(name, message) for message in _read(table, credits)]
        except GlintError as error:
            if "article" in title_of(name):
                problems.append(Problem(name, str(error)))
    return credits, problems


def _read(table: Table, credits: Credits) -> Iterator[str]:
    """Add the table's rows to `credits`, and yield what is wrong with them."""
    records, faults = table.records()
    yield from faults
    for _, record in records:
        said = {key: str(text) for key, text in record.items() if text}
        if article := said.pop("article", ""):
            known = credits.setdefault(article, {})
            for column, text in said.items():
                known[column] = text if known.get(column, text) == text else ""
