"""Recognise the blocks of text that are figure captions."""

import re
from dataclasses import dataclass

from figures.articles.identity import FIGURE_LABEL, figure_number
from figures.articles.pdf.text import TABLE_LABEL, Block, DocumentText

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


def add_second_column(caption: Caption, blocks: list[Block], text: DocumentText) -> None:
    """A wide figure's caption may be set in two columns. Takes the second out of `blocks`."""
    first = caption.block
    if first.size > 0.97 * text.body_size or len(first.lines) < 2:
        return
    for block in blocks:
        beside = 0 < block.box.x0 - first.box.x1 < 40 and abs(block.box.y0 - first.box.y0) < 3
        if beside and 0 <= len(first.lines) - len(block.lines) <= 2 and _may_follow(first, block):
            caption.text += f" {block.text}"
            caption.block = Block(first.lines + block.lines)
            blocks[:] = [other for other in blocks if other not in (first, block)]
            return


def add_overflow(caption: Caption, blocks: list[Block], text: DocumentText) -> None:
    """A caption that breaks off at the foot of a page goes on at the top of the next."""
    own = caption.block
    if not caption.text or caption.page + 1 == len(text.pages):
        return
    if own.box.y1 < 0.8 * text.pages[caption.page].size(own.turn)[1]:
        return
    if any(block.box.y0 > own.box.y1 and len(block.text) > 5 for block in blocks):
        return
    # In the size of the body, only an unfinished sentence tells a caption from what follows it.
    if own.size > 0.97 * text.body_size and (caption.text[-1] == "." or len(own.lines) < 2):
        return
    following = next((b for b in text.blocks(caption.page + 1) if len(b.text) > 5), None)
    if following and _may_follow(own, following):
        at_top = following.box.y0 < 0.2 * text.pages[caption.page + 1].size(own.turn)[1]
        if at_top and (caption.text[-1] != "." or re.match(r"\(\w\) ", following.text)):
            caption.text += f" {following.text}"


def _may_follow(first: Block, second: Block) -> bool:
    has_own_label = FIGURE_LABEL.match(second.text) or TABLE_LABEL.match(second.text)
    return (second.size, second.turn) == (first.size, first.turn) and not has_own_label
