import csv
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from core.archives import ARCHIVE_SUFFIX, as_folders
from core.csv_out import unescape, write_csv
from core.errors import GlintError, Problem
from core.folders import list_files
from figures.articles import Article, find_sources, read_article
from glint.commands import common
from glint.parallel import cores, spread
from glint.reading import describe_problems

COLUMNS = ("file", "article", "number", "caption", "page", "title", "doi", "licence")


@click.command()
@common.paths_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder for the images and figures.csv.",
)
def extract(paths: tuple[Path, ...], output: Path) -> None:
    """Save the figures of articles: PDFs, JATS XML with images, and PMC packages."""
    with TemporaryDirectory() as scratch:
        files, problems = as_folders(list_files(paths), Path(scratch))
        # XML goes first, so that its images and captions win over those of a PDF elsewhere.
        sources = sorted(find_sources(files), key=lambda s: s.name.lower().endswith(".pdf"))
        if not sources and not problems:
            raise GlintError(f"There are no articles in {', '.join(map(str, paths))}.")
        work = spread(partial(read_article, files=files), sources, cores())
        articles = common.progress(work, len(sources), "Reading articles")
        rows = list(_save(zip((s.name for s in sources), articles, strict=True), output, problems))
    if rows:
        _write_table(output, rows)
    if problems:
        raise GlintError("\n".join(describe_problems(problems)))


def _save(
    articles: Iterable[tuple[str, Article]], output: Path, problems: list[Problem]
) -> Iterator[Sequence[object]]:
    """Write each figure once, however often its article came, and yield its row."""
    first_seen: dict[str, tuple[str, Article]] = {}
    saved: set[tuple[str, str]] = set()
    taken: set[str] = set()
    for source, article in articles:
        problems += article.problems
        if not article.figures:
            continue
        if article.key not in first_seen:
            first_seen[article.key] = _free_name(source, taken), article._replace(figures=[])
        name, first = first_seen[article.key]
        for figure in article.figures:
            if (article.key, figure.number) not in saved:
                saved.add((article.key, figure.number))
                suffix = posixpath.splitext(figure.name)[1].lower()
                file = _write_new(output, f"{name}-figure-{figure.number}", suffix, figure.data)
                about = (first.title, first.doi, first.licence)
                yield file, name, figure.number, figure.caption, figure.page, *about


def _free_name(source: str, taken: set[str]) -> str:
    """The source's own name, or its folder's where that is as bland as "main.xml"."""
    folder, file = posixpath.split(source)
    stem = posixpath.splitext(file)[0]
    if folder and re.fullmatch(r"(main|article|fulltext|paper|index)(\.jats)?", stem, re.I):
        stem = ARCHIVE_SUFFIX.sub("", posixpath.basename(folder))
    stem = re.sub(r"[^\w.-]+", "_", stem).strip(".-")[:40] or "article"
    name = next(name for name in _numbered(stem) if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}~{number}" for number in count(2))


def _write_new(folder: Path, stem: str, suffix: str, data: bytes) -> str:
    """Never over a different file, which may be an earlier run's."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / (name + suffix) for name in _numbered(stem))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    path.write_bytes(data)
    return path.name


def _write_table(output: Path, rows: list[Sequence[object]]) -> None:
    """The rows of earlier runs stay, so that every image in the folder keeps its caption."""
    path = output / "figures.csv"
    earlier: list[list[str]] = []
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header, *earlier = [*csv.reader(file)] or [[*COLUMNS]]
        if tuple(header) != COLUMNS:
            raise GlintError(f"{path} has other columns than Glint writes; move it and run again.")
    new = {row[0] for row in rows}
    kept = [list(map(unescape, row)) for row in earlier if row and row[0] not in new]
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, COLUMNS, [*kept, *rows])
