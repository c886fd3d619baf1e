"""Recognise the blocks of text that are figure captions."""

import re
from dataclasses import dataclass

from figures.articles.identity import FIGURE_LABEL, figure_number
from figures.articles.pdf.text import Block

_PUNCTUATED = re.compile(r" ?(?:[.:|│]|[-–—](?!\d))(?![,;)])\s*")
# "Figure 2 Growth", "Figure 2 (a) Growth" and "Fig. 2 a Growth", but not "Figure 2 shows".
_UNPUNCTUATED = re.compile(
    r"$| (?=[^\W_a-z]|[\"“‘]|\(?[Cc]ont(?:inued|\.)|[a-z]+[A-Z\d]"
    r"|\(? ?[aA](?:[-–,] ?[a-zA-Z])? ?\)? (?!show|and))"
)
_CONTINUED = re.compile(r"[(\[]?cont(?:inued|['’]?d|\.|$)(?: (?:on|from) \w+ page)?[.)\] ]*", re.I)
_SIGNPOST = re.compile(
    r"\(?(?:See|For) (?:legend|caption|figure)[\w ]{0,30}page\.?\)?"
    r"|(?:Figure \S+ |\(?legend )continued on next page\)?",
    re.IGNORECASE,
)
_IN_A_LIST_OF_FIGURES = re.compile(r"(?:\. ?){5}")


@dataclass(eq=False)
class Caption:
    number: str
    text: str
    page: int
    block: Block
    # A full stop, colon or bar follows the label, as it seldom does in a sentence of the body.
    punctuated: bool
    # It only says that the figure, or its caption, goes on from or to another page.
    continued: bool


def as_caption(block: Block, page: int) -> Caption | None:
    label = FIGURE_LABEL.match(block.text)
    if not label or block.text[0].islower() or _IN_A_LIST_OF_FIGURES.search(block.text):
        return None
    rest = block.text[label.end() :]
    punctuation = _PUNCTUATED.match(rest)
    separator = punctuation or _UNPUNCTUATED.match(rest)
    if not separator or re.match(r" ?[-–—] ?(?:source|video|animation)", rest):
        return None
    text = rest[separator.end() :]
    continued = _CONTINUED.match(text)
    text = _SIGNPOST.sub("", text[continued.end() :] if continued else text).strip()
    return Caption(figure_number(label[0]), text, page, block, bool(punctuation), bool(continued))


def is_signpost(block: Block) -> bool:
    """True for the likes of "(legend continued on next page)"."""
    return bool(_SIGNPOST.fullmatch(block.text))
