"""One spelling for what identifies an article or a figure, whichever format it came in."""

import hashlib
import re
import unicodedata
from typing import NamedTuple

DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]{1,200}")
FIGURE_LABEL = re.compile(
    r"(?:Appendix (?P<appendix>\d{1,2}|[A-Z]) ?[-–—] ?"
    r"|(?P<supplementary>Suppl(?:ementa(?:ry|l)|\.)?|Supporting) |(?P<extended>Extended Data) )?"
    r"(?:(?P<leading>S\d{1,3}) Fig(?:ure)?\b"
    r"|(?P<kind>F ?i ?g ?u ?r ?[ea]|F ?i ?g|Scheme|Abb(?:ildung)?) ?\.? ?"
    r"(?P<number>(?-i:(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3}(?!\w)){0,2}|[IVX]{1,5}\b)))"
    r"(?: ?[-–—] ?figure supplement (?P<supplement>\d{1,2}))?",
    re.IGNORECASE,
)
_CC_ADDRESS = re.compile(r"creativecommons\.org/(?:licenses|publicdomain)/([a-z-]+)/?(\d\.\d)?")
_CC_NAME = re.compile(r"\bCC[ -](BY(?:[ -](?:NC|ND|SA)){0,2})\b\)?(?: (\d\.\d))?")
# Shorter titles, such as "Editorial", are shared by different articles.
_DISTINCTIVE_TITLE_LETTERS = 30


class Metadata(NamedTuple):
    title: str = ""
    doi: str = ""
    licence: str = ""
    pmcid: str = ""

    def key(self, content: bytes) -> str:
        """The same for the PDF and the XML of one article, and at most 220 characters long."""
        if self.doi:
            return f"doi:{self.doi}"
        if self.pmcid:
            return f"pmc:{self.pmcid}"
        title = letters_only(self.title)
        if len(title) >= _DISTINCTIVE_TITLE_LETTERS:
            return f"title:{hashlib.sha256(title.encode()).hexdigest()}"
        return f"content:{hashlib.sha256(content).hexdigest()}"


def letters_only(text: str) -> str:
    """Text without the case, accents, spaces and punctuation that differ between formats."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def find_doi(text: str) -> str:
    """The first DOI in the text, in lower case, or ""."""
    match = DOI.search(text)
    doi = match[0].lower().rstrip(".,;:]") if match else ""
    return doi.removesuffix(")").rstrip(".") if doi.count(")") > doi.count("(") else doi


def creative_commons_licence(text: str) -> str:
    """The short name, such as "CC BY-NC 4.0", of the licence that a text names, or ""."""
    match = _CC_ADDRESS.search("".join(text.split()).lower()) or _CC_NAME.search(text)
    if not match:
        return ""
    terms = match[1].upper().replace(" ", "-")
    name = {"ZERO": "CC0", "MARK": "Public Domain Mark"}.get(terms, f"CC {terms}")
    return f"{name} {match[2] or ''}".strip()


def figure_number(label: str) -> str:
    """A label in short: "2", "S1", "ED3", "2-supplement-1", "scheme-1"."""
    label = " ".join(label.split())
    match = FIGURE_LABEL.match(label)
    if not match:
        return "-".join(re.findall(r"[^\W_]+", label.lower()))[:60]
    number = (match["leading"] or match["number"]).upper()
    if match["supplementary"]:
        number = supplementary_number(number)
    if match["extended"]:
        number = f"ED{number}"
    if (match["kind"] or "").lower() == "scheme":
        number = f"scheme-{number}"
    if match["appendix"]:
        number = f"appendix-{match['appendix']}-{number}"
    return f"{number}-supplement-{match['supplement']}" if match["supplement"] else number


def supplementary_number(number: str) -> str:
    return f"S{number}" if number[0].isdigit() else number
