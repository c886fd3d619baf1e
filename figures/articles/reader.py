"""Read one article, from its XML and images, its PDF, or both."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from core.errors import GlintError, Problem
from core.images import read_image
from figures.articles.identity import Metadata
from figures.articles.jats import JatsFigure, read_jats
from figures.articles.pdf import Pdf, read_pdf
from figures.articles.pictures import stacked
from figures.articles.sources import FileIndex, Source, extension

_BEST_FORMAT_FIRST = ["tif", "tiff", "png", "jpg", "jpeg", "jp2", "webp", "bmp", "gif"]
_THUMBNAIL_SIDE = 300


class ArticleFigure(NamedTuple):
    number: str
    caption: str
    # Counted from 1, for figures cut from a PDF.
    page: int | None
    # The image's name among the files or, for one that we made, a name beside the source's.
    name: str
    data: bytes


class Article(NamedTuple):
    """`key` identifies an article across formats, and (key, number) one of its figures."""

    key: str
    title: str
    doi: str
    licence: str
    figures: list[ArticleFigure]
    problems: list[Problem]


def read_article(source: Source, files: Mapping[str, Path]) -> Article:
    """What is intact of an article. A bad file becomes a problem, never an exception.

    A source that cannot be read at all gives an article with no key and no figures.
    """
    name, members = source
    try:
        if extension(name) == "pdf":
            return _from_pdf(name, files[name])
        return _from_jats(name, members, files)
    except (GlintError, OSError) as error:
        return Article("", "", "", "", [], [Problem(name, _cause(error))])


def _from_pdf(name: str, path: Path) -> Article:
    pdf = read_pdf(path)
    figures = [
        ArticleFigure(f.number, f.caption, f.page, _made_name(name, f.number), f.png)
        for f in pdf.figures
    ]
    return _article(pdf.metadata, path, figures, [Problem(name, text) for text in pdf.problems])


def _from_jats(name: str, members: list[str], files: Mapping[str, Path]) -> Article:
    jats = read_jats(files[name])
    index = FileIndex(members)
    found: dict[str, ArticleFigure] = {}
    missing: dict[str, str] = {}
    for figure in jats.figures:
        try:
            found[figure.number] = _from_images(name, figure, index, files)
        except GlintError as error:
            missing[figure.number] = f"Figure {figure.number}: {error}"

    problems: list[Problem] = []
    supplements = {file for link in jats.links for file in index.linked(name, link)}
    captions = {figure.number: figure.caption for figure in jats.figures}
    for pdf_name in (m for m in members if extension(m) == "pdf" and m not in supplements):
        # XML with no figures at all is often just the front matter of the PDF.
        if jats.figures and not missing:
            break
        for number, caption, page, png in _try_pdf(pdf_name, files[pdf_name], problems).figures:
            if missing.pop(number, None) or not jats.figures:
                caption = captions.get(number) or caption
                found[number] = ArticleFigure(number, caption, page, _made_name(name, number), png)
    problems += [Problem(name, message) for message in missing.values()]
    if not found and not problems:
        problems.append(Problem(name, "The article has no figures."))
    figures = [found[number] for number in captions or found if number in found]
    return _article(jats.metadata, files[name], figures, problems)


def _try_pdf(name: str, path: Path, problems: list[Problem]) -> Pdf:
    try:
        return read_pdf(path)
    except (GlintError, OSError) as error:
        problems.append(Problem(name, _cause(error)))
        return Pdf(Metadata(), [], [])


def _from_images(
    xml_name: str, figure: JatsFigure, index: FileIndex, files: Mapping[str, Path]
) -> ArticleFigure:
    names = [_best_image(xml_name, links, index, files) for links in figure.pictures]
    names = list(dict.fromkeys(names))
    if not names:
        raise GlintError("the XML links to no image.")
    if len(names) == 1:
        name, data = names[0], files[names[0]].read_bytes()
    else:
        name = _made_name(xml_name, figure.number)
        data = stacked(files[part].read_bytes() for part in names)
    return ArticleFigure(figure.number, figure.caption, None, name, data)


def _best_image(
    xml_name: str, links: list[str], index: FileIndex, files: Mapping[str, Path]
) -> str:
    names = [name for link in links for name in index.linked(xml_name, link)]
    causes = []
    for name in (name for kind in _BEST_FORMAT_FIRST for name in names if extension(name) == kind):
        try:
            side = max(read_image(files[name].read_bytes()).pixels.shape)
        except (GlintError, OSError) as error:
            causes.append(f"its image {posixpath.basename(name)} is unreadable. {_cause(error)}")
            continue
        if extension(name) != "gif" or extension(links[0]) == "gif" or side > _THUMBNAIL_SIDE:
            return name
        causes.append(f"its image {links[0]} is missing; only a thumbnail is there.")
    if names and not causes:
        causes.append(
            f"its image {posixpath.basename(names[0])} is in a format that Glint can't read."
        )
    raise GlintError(causes[0] if causes else f"its image {links[0]} is missing.")


def _article(
    metadata: Metadata, path: Path, figures: list[ArticleFigure], problems: list[Problem]
) -> Article:
    key = metadata.key(path.read_bytes())
    return Article(key, metadata.title, metadata.doi, metadata.licence, figures, problems)


def _made_name(source_name: str, number: str) -> str:
    return f"{posixpath.splitext(source_name)[0]}-figure-{number}.png"


def _cause(error: Exception) -> str:
    return (
        f"The file cannot be read: {error.strerror}." if isinstance(error, OSError) else str(error)
    )
