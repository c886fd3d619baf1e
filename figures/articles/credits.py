"""Titles, DOIs and licences from tables, such as those of an export or of `glint extract`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from core.errors import GlintError
from core.tables import is_table, read_tables

HEADINGS = {
    "article": "article articleid",
    "title": "title articletitle",
    "doi": "doi",
    "licence": "licence license",
}


def read_credits(files: Mapping[str, Path]) -> dict[str, dict[str, str]]:
    """By article, the first title, DOI and licence that any table gives."""
    credits: dict[str, dict[str, str]] = {}
    for name in filter(is_table, files):
        # Reading the tables for labels reports what is wrong with them.
        with suppress(GlintError):
            for table in read_tables(files[name], HEADINGS):
                for row in table.rows if "article" in table.columns else ():
                    said = {key: str(text) for key, text in table.record(row).items() if text}
                    if (article := said.pop("article", "")) and said:
                        credits[article] = said | credits.get(article, {})
    return credits
