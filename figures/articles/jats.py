"""Read an article's metadata, figures and links to files from JATS XML."""

import html
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from core.errors import GlintError
from figures.articles.identity import Metadata, creative_commons_licence, figure_number, find_doi
from figures.limits import MAX_XML_BYTES
from figures.xml_input import HEAD_BYTES, opening_tags, parse_xml

_HREF = "{http://www.w3.org/1999/xlink}href"
_FILE_LINKS = ("graphic", "inline-graphic", "media", "supplementary-material")
_SET_APART = {"p", "title", "list-item", "break", "label", "td", "term", "def"}
_NOT_CAPTION = {"supplementary-material", "object-id", "annotation", "alt-text"}


class JatsFigure(NamedTuple):
    number: str
    caption: str
    # For each picture of the figure, the links to its alternative files.
    pictures: list[list[str]]


class Jats(NamedTuple):
    metadata: Metadata
    figures: list[JatsFigure]
    # Every file but the article's own PDF: figures, tables, equations and supplements.
    links: list[str]


def is_jats(path: Path) -> bool:
    with path.open("rb") as file:
        return opening_tags(file.read(HEAD_BYTES))[:1] in (["article"], ["pmc-articleset"])


def read_jats(path: Path) -> Jats:
    with path.open("rb") as file:
        root = parse_xml(file.read(MAX_XML_BYTES + 1))
    if len(root.findall("{*}article")) > 1:
        raise GlintError("The XML holds several articles; save each in a file of its own.")
    elements = root.iter(
        *(f"{{*}}{tag}" for tag in (*_FILE_LINKS, "inline-supplementary-material"))
    )
    links = [element.get(_HREF) for element in elements if element.get(_HREF)]
    return Jats(_metadata(root), list(_figures(root)), links)


def _metadata(root: etree._Element) -> Metadata:
    meta = root.find(".//{*}article-meta")
    if meta is None:
        return Metadata()
    # The first DOI is the article's; later ones name its versions.
    ids = {i.get("pub-id-type"): _text(i) for i in reversed(meta.findall("{*}article-id"))}
    return Metadata(
        title=_text(meta.find("{*}title-group/{*}article-title")),
        doi=find_doi(ids.get("doi", "")),
        licence=_licence(meta.find(".//{*}license")),
        pmcid=ids.get("pmcid", ids.get("pmc", "")).upper().removeprefix("PMC")[:20],
    )


def _licence(element: etree._Element | None) -> str:
    if element is None:
        return ""
    addresses = " ".join(inner.get(_HREF, "") for inner in element.iter("{*}*"))
    text = _text(element)
    return creative_commons_licence(f"{addresses} {text}") or element.get(_HREF) or text


def _figures(root: etree._Element) -> Iterator[JatsFigure]:
    seen: Counter[str] = Counter()
    for figure in root.iter("{*}fig", "{*}fig-group"):
        parent = figure.getparent()
        if _is_one_figure(parent) or (_tag(figure) == "fig-group" and not _is_one_figure(figure)):
            continue
        pictures: dict[etree._Element, list[str]] = {}
        for graphic in figure.iter("{*}graphic"):
            holder = graphic.getparent()
            in_text = next(graphic.iterancestors("{*}caption", "{*}disp-formula"), None) is not None
            if graphic.get(_HREF) and not in_text and graphic.get("content-type") != "thumb":
                picture = holder if _tag(holder) == "alternatives" else graphic
                pictures.setdefault(picture, []).append(graphic.get(_HREF))
        if not pictures and figure.find(".//{*}media") is not None:
            continue  # A video.
        number = figure_number(_text(figure.find("{*}label"))) or "unnumbered"
        seen[number] += 1
        if seen[number] > 1:
            number = f"{number}_{seen[number]}"
        texts = [figure.find("{*}caption"), *figure.findall("{*}fig")]
        yield JatsFigure(number, " ".join(map(_text, texts)).strip(), list(pictures.values()))


def _is_one_figure(element: etree._Element | None) -> bool:
    """A group with a label of its own is one figure, whose `fig` children are its panels."""
    is_group = element is not None and _tag(element) == "fig-group"
    return is_group and element is not None and element.find("{*}label") is not None


def _tag(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _text(element: etree._Element | None) -> str:
    return "" if element is None else " ".join("".join(_pieces(element)).split())


def _pieces(element: etree._Element) -> Iterator[str]:
    tag = _tag(element)
    if isinstance(element, etree._Entity):
        # The DTD is not loaded, but its names for characters are HTML's.
        character = html.unescape(element.text)
        yield character if character != element.text else ""
    elif tag == "tex-math":
        if element.getparent().find("{*}math") is None:
            yield (element.text or "").rpartition(r"\begin{document}")[2].split(r"\end{doc")[0]
    elif tag not in _NOT_CAPTION:
        space = " " if tag in _SET_APART else ""
        yield space + (element.text or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield space
