"""What a page shows, as rectangles: drawings, loose text, and what no figure may cross.

Drawings are found in a coarse rendering with the text wiped out. Unlike the page's list of
objects, that shows what a reader sees, whatever forms, clips, masks and white fills made it.
"""

import re
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2 as pdfium

from figures.articles.pdf.geometry import Rect
from figures.articles.pdf.legends import Caption, is_signpost
from figures.articles.pdf.rendering import render
from figures.articles.pdf.text import TABLE_LABEL, Block, DocumentText

_MAX_SIDE = 1200  # Pixels of the coarse rendering, which otherwise has one per point.
_INK = 8  # Grey levels between paper and the faintest ink.
_MAX_DRAWINGS = 400
_EDGE = 0.075  # The share of the page, at each edge, where logos and tabs stand.
_HEADING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]+\.) [A-Z][a-zA-Z]")


@dataclass
class Layout:
    turn: int
    sheet: Rect
    captions: dict[Caption, Rect]
    table_captions: list[Rect]
    # Prose, headings and running heads.
    body: list[Rect]
    drawings: list[Rect]
    # Loose text, rules and specks: part of a figure only when close to it.
    scraps: list[Rect]

    @property
    def barriers(self) -> list[Rect]:
        return [*self.body, *self.table_captions, *self.captions.values()]


def read_layout(
    page: pdfium.PdfPage,
    text: DocumentText,
    index: int,
    turn: int,
    blocks: list[Block],
    captions: list[Caption],
) -> Layout:
    page_text = text.pages[index]
    sheet = Rect(0, 0, *page_text.size(turn))
    places = {caption: page_text.place(caption.block, turn) for caption in captions}
    heads = [page_text.place(line, turn) for line in text.running_heads[index]]
    layout = Layout(turn, sheet, places, [], heads.copy(), [], [])

    lines = [page_text.place(line, turn) for line in page_text.lines]
    inner = Rect(*(_EDGE * side for side in sheet[2:]), *((1 - _EDGE) * side for side in sheet[2:]))
    for mark in _marks(page, turn, sheet, lines, list(places.values())):
        if any(_decorates(mark, head) for head in heads):
            continue
        is_slight = min(mark.width, mark.height) < 7 or mark.area < 250
        (layout.scraps if is_slight or inner.gap(mark) > 0 else layout.drawings).append(mark)

    caption_blocks = {caption.block for caption in captions}
    margins = {round(b.box.x0) for b in blocks if b.turn == turn and text.is_prose(b)}
    for block in blocks:
        box = page_text.place(block, turn)
        if block in caption_blocks:
            continue
        if TABLE_LABEL.match(block.text):
            layout.table_captions.append(box)
        elif is_signpost(block):
            layout.body.append(box)
        elif any(drawing.padded(2).holds(box) for drawing in layout.drawings):
            continue
        elif block.turn == turn and _is_body(block, text, margins):
            layout.body.append(box)
        elif index > 0 or len(block.lines) < 2 or block.size < text.body_size:
            # On the first page, larger text near a figure is the title and the authors.
            layout.scraps.append(box)
    barriers = [barrier.padded(3) for barrier in layout.barriers]
    # Underlines, fraction bars and pieces of large symbols.
    for marks in (layout.drawings, layout.scraps):
        marks[:] = [mark for mark in marks if not any(b.holds(mark) for b in barriers)]
    return layout


def _is_body(block: Block, text: DocumentText, margins: set[int]) -> bool:
    """Prose, a heading, or a paragraph's short end, which starts at the margin of a column."""
    flush = round(block.box.x0) in margins and len(block.text) > 20 and block.text[0] != "("
    large = block.size >= text.body_size
    return text.is_prose(block) or (large and (flush or bool(_HEADING.match(block.text))))


def _decorates(mark: Rect, head: Rect) -> bool:
    """True for a rule, band or logo in line with a running head."""
    if head.height > max(head.width, 20):
        return mark.width < 45 and mark.x_overlap(head) > -8
    return mark.height < 45 and mark.y_overlap(head) > (-14 if mark.height < 5 else 0)


def _marks(
    page: pdfium.PdfPage, turn: int, sheet: Rect, lines: list[Rect], captions: list[Rect]
) -> list[Rect]:
    """The connected patches of ink that are not text, largest first."""
    scale = min(1, _MAX_SIDE / max(sheet))
    grey = cv2.cvtColor(render(page, turn, sheet, scale), cv2.COLOR_BGR2GRAY)
    text = np.zeros(grey.shape, bool)
    for line in lines:
        text[line.padded(1.5).pixels(scale)] = True
    ink = (grey < 255 - _INK) & ~text
    marks = _patches(ink)
    for caption in captions:
        inside = Rect(*(value * scale for value in caption))
        for frame in [mark for mark in marks if mark.padded(2).holds(inside)]:
            if _clear_frame(ink, grey, frame, inside):
                marks = _patches(ink)
    return [Rect(*(value / scale for value in mark)) for mark in marks]


def _clear_frame(ink: np.ndarray, grey: np.ndarray, frame: Rect, caption: Rect) -> bool:
    """Remove a border or tint that holds both a figure and its caption."""
    behind = grey[caption.padded(2).pixels()]
    if not behind.size:
        return False
    paper = int(np.bincount(behind.ravel()).argmax())
    inside = frame.padded(-3).pixels()
    kept = ink[inside] & (np.abs(grey[inside].astype(np.int16) - paper) > _INK)
    ink[frame.pixels()] = False
    ink[inside] = kept
    return True


def _patches(ink: np.ndarray) -> list[Rect]:
    joined = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:]
    largest = stats[np.argsort(-stats[:, 2] * stats[:, 3], kind="stable")[:_MAX_DRAWINGS]]
    return [Rect(x, y, x + width, y + height) for x, y, width, height, _ in largest.tolist()]
