"""Pair the captions of a whole document with their figures, across pages where need be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium

from figures.articles.identity import FIGURE_LABEL
from figures.articles.pdf.geometry import Rect
from figures.articles.pdf.layout import Layout, read_layout
from figures.articles.pdf.legends import Caption, add_overflow, add_second_column, as_caption
from figures.articles.pdf.regions import assign_regions
from figures.articles.pdf.rendering import render_figure
from figures.articles.pdf.text import DocumentText
from figures.articles.pictures import png

_PADDING = 2


class Crop(NamedTuple):
    page: int
    png: bytes


class Pairing(NamedTuple):
    caption: str
    page: int
    # Empty where no figure was found; several where it runs over several pages.
    crops: list[Crop]


class FigureFinder:
    def __init__(self, document: pdfium.PdfDocument, text: DocumentText) -> None:
        self._document = document
        self._text = text
        self._crops: dict[Caption, Crop] = {}
        # By page, once it has been laid out: the figure that no caption on it has claimed.
        self._spare: dict[int, Crop | None] = {}

    def pairings(self) -> Iterator[tuple[str, Pairing]]:
        """Figures by number, in the order of their numbers."""
        by_number: dict[str, list[Caption]] = defaultdict(list)
        for index in range(len(self._text.pages)):
            for caption in self._read_page(index, only_with_captions=True):
                by_number[caption.number].append(caption)
        for number in sorted(by_number, key=_natural_order):
            yield from self._pair(number, by_number[number])

    def _pair(self, number: str, captions: list[Caption]) -> Iterator[tuple[str, Pairing]]:
        full = [c for c in captions if not c.continued] or captions
        main = max(full, key=lambda c: (bool(c.text), c in self._crops, c.punctuated, len(c.text)))
        rest = [
            c for c in captions if c.continued and c is not main and abs(c.page - main.page) < 9
        ]
        # A figure at the end of a manuscript may carry its bare label, far from its legend.
        labelled = [c for c in full if not c.text and c in self._crops]
        own = [main] if main in self._crops or not labelled else labelled
        parts = sorted((c for c in own + rest if c in self._crops), key=lambda c: c.page)
        crops = [self._crops[caption] for caption in parts]
        if not crops and main.text and (crop := self._claim_spare(main)):
            crops = [crop]
        text = " ".join(caption.text for caption in [main, *rest] if caption.text)
        if crops or (main.punctuated and main.text and number[0].isdigit()):
            yield number, Pairing(text, crops[0].page if crops else main.page, crops)
        # Numbering can start again, in an appendix or in the next paper of a volume.
        again = [c for c in full if c.page != main.page and c.text and c in self._crops]
        for count, caption in enumerate((c for c in again if c.punctuated == main.punctuated), 2):
            yield f"{number}_{count}", Pairing(caption.text, caption.page, [self._crops[caption]])

    def _claim_spare(self, caption: Caption) -> Crop | None:
        """The figure on the page before or after, or else on the next page without prose."""
        last = len(self._text.pages) - 1
        nearby = [i for i in (caption.page, caption.page - 1, caption.page + 1) if 0 < i <= last]
        later = range(caption.page + 2, last + 1) if caption.number[0].isdigit() else ()
        for index in [*nearby, *(i for i in later if i in self._plates)]:
            if index not in self._spare and self._text.pages[index].width:
                self._read_page(index, only_with_captions=False)
            if crop := self._spare.get(index):
                self._spare[index] = None
                return crop
        return None

    @cached_property
    def _plates(self) -> set[int]:
        """Pages without prose."""
        pages = range(len(self._text.pages))
        return {i for i in pages if not any(map(self._text.is_prose, self._text.blocks(i)))}

    def _read_page(self, index: int, only_with_captions: bool) -> list[Caption]:
        lines = self._text.pages[index].lines
        if only_with_captions and not any(FIGURE_LABEL.match(line.text) for line in lines):
            return []
        blocks = self._text.blocks(index)
        captions = [caption for block in blocks if (caption := as_caption(block, index))]
        if only_with_captions and not captions:
            return []
        for caption in captions:
            add_second_column(caption, blocks, self._text)
            add_overflow(caption, blocks, self._text)
        with closing(self._document[index]) as page:
            turns = {caption.block.turn for caption in captions} or {page.get_rotation() // 90}
            for turn in sorted(turns):
                upright = [caption for caption in captions if caption.block.turn == turn]
                layout = read_layout(page, self._text, index, turn, blocks, upright)
                regions, spare = assign_regions(layout)
                self._crops |= {c: _crop(page, index, layout, area) for c, area in regions.items()}
                self._spare[index] = _crop(page, index, layout, spare) if spare else None
        return captions


def _natural_order(number: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(3), number)


def _crop(page: pdfium.PdfPage, index: int, layout: Layout, region: Rect) -> Crop:
    """Drawn while the page is open, when PDFium still holds its decoded images."""
    area = region.padded(_PADDING)
    reaching_in = [text for text in layout.body if not area.holds(text)]
    hidden = [text.padded(1) for text in [*reaching_in, *layout.captions.values()]]
    return Crop(index, png(render_figure(page, layout.turn, area, hidden)))
