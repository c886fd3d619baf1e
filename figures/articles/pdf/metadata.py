"""A PDF's title, DOI and licence."""

import html
import re
from collections import Counter

import pypdfium2 as pdfium

from figures.articles.identity import (
    DOI,
    Metadata,
    creative_commons_licence,
    find_doi,
    letters_only,
)
from figures.articles.pdf.lines import SOFT_HYPHEN, Line
from figures.articles.pdf.text import Block, DocumentText

_CITES = re.compile(
    r"\b(?:dryad|zenodo|figshare|data ?sets?|deposited|see|refers? to|correction to|erratum"
    r"|comment(?:ary)? on|original article|related article)\b",
    re.IGNORECASE,
)
_NUMBERED_REFERENCE = re.compile(r"\[\d+\]|\d{1,3}\.? [A-Z]")
_REFERENCES = re.compile(r"(?:\d\.? )?(?:references|bibliography|literature cited)$", re.IGNORECASE)
# A title can become the article's key, so a journal's or the authors' names must not pass for it.
_NOT_A_TITLE = re.compile(
    r"(?i:\b(?:journal|proceedings|transactions|arxiv)\b)|\b[A-Z]\. [A-Z]|[a-z]{3},\d|[a-z]{3}\d,"
)
_SUPPLEMENT = re.compile(r"(?:Supplementa(?:ry|l)|Supporting) (?:Info|Mat|Fig|Data)", re.IGNORECASE)


def read_metadata(document: pdfium.PdfDocument, text: DocumentText) -> Metadata:
    blocks = text.blocks(0)
    front = " ".join(line.text for page in text.pages[:2] for line in page.lines)
    back = " ".join(line.text for page in text.pages[-2:] for line in page.lines)
    licence = creative_commons_licence(front) or creative_commons_licence(back)
    return Metadata(
        _title(document, text, blocks, front), _own_doi(document, text, blocks), licence
    )


def is_supplement(text: DocumentText) -> bool:
    """True for a file of supplementary material, whose "Figure 1" is not the article's."""
    opening = [block for block in text.blocks(0) if block.turn == 0][:2]
    return any(_SUPPLEMENT.match(block.text) for block in opening)


def _property(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return " ".join(html.unescape(document.get_metadata_value(name)).split())
    except UnicodeDecodeError:
        return ""


def _title(
    document: pdfium.PdfDocument, text: DocumentText, blocks: list[Block], front: str
) -> str:
    # The property is often a file's name or a template's; it counts if the page agrees.
    stated = _property(document, "Title")
    if len(stated.split()) >= 3 and letters_only(stated) in letters_only(front):
        return stated
    worded = [b for b in blocks if 3 <= len(b.text.split()) <= 60 and b.turn == blocks[0].turn]
    # A journal's name is often larger than the title, and opens a running head with its volume.
    heads = {line.text for lines in text.running_heads[:3] for line in lines}
    journals = {letters_only(re.split(r"\d", head)[0]) for head in heads if re.search(r"\d", head)}
    titles = [
        block
        for block in worded
        if not _NOT_A_TITLE.search(block.text) and letters_only(block.text) not in journals
    ]
    largest = max(titles, key=lambda block: block.size, default=None)
    stands_out = largest and any(block.size < 0.95 * largest.size for block in blocks)
    return largest.text if largest and stands_out else ""


def _own_doi(document: pdfium.PdfDocument, text: DocumentText, blocks: list[Block]) -> str:
    """From the running heads, the file's properties or the first page; "" if in doubt."""
    in_heads = Counter(find_doi(line.text) for heads in text.running_heads for line in heads)
    for doi, pages in in_heads.most_common():
        if doi and pages > 1:
            return doi
    subject = _property(document, "Subject")
    # A long subject is the abstract, which may cite.
    for value in (_property(document, "doi"), subject if len(subject) < 200 else ""):
        if doi := find_doi(value):
            return doi

    lines = text.pages[0].lines
    first_reference = next(
        (i for i, line in enumerate(lines) if _REFERENCES.match(line.text)), None
    )
    front_matter = set(lines[:first_reference])
    alone, within = set(), set()
    for block in blocks:
        for index, line in enumerate(block.lines):
            match = DOI.search(line.text)
            if not match or line not in front_matter:
                continue
            context = " ".join(near.text for near in block.lines[max(0, index - 1) : index + 1])
            doi = _unwrapped(match[0], line.text, block.lines[index + 1 : index + 2])
            if not doi or _CITES.search(context) or _NUMBERED_REFERENCE.match(block.text):
                continue
            in_body = block.size >= 0.97 * text.body_size and text.is_prose(block)
            if re.match(r"(?:doi|digital object|https?://(?:dx\.)?doi)", line.text, re.IGNORECASE):
                if not in_body or line.text.startswith("DOI"):
                    alone.add(doi)
            elif not in_body or (
                len(block.lines) == 1 and line.box.y1 < 0.12 * text.pages[0].height
            ):
                within.add(doi)
    candidates = alone or within
    shortest = min(candidates, key=len, default="")
    # Some publishers give the abstract and each figure a DOI that extends the article's.
    return shortest if all(doi.startswith(shortest) for doi in candidates) else ""


def _unwrapped(start: str, line: str, following: list[Line]) -> str:
    """A DOI with the end that wrapped onto the next line. Its start alone is many articles'."""
    if following and line.endswith(start) and start.endswith(tuple("./-" + SOFT_HYPHEN)):
        rest = following[0].text.split()[0]
        if re.search(r"\d", rest) and not rest[0].isupper():
            start += rest
    doi = find_doi(start.replace(SOFT_HYPHEN, "-"))
    return doi if re.search(r"/.*\d", doi) and not doi.endswith(("-", "/")) else ""
