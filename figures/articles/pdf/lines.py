"""A page's characters as lines of text, with their places, sizes and directions."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from figures.articles.identity import FIGURE_LABEL
from figures.articles.pdf.geometry import Rect, hull

# Far more than the densest table; bounds the time that a page can take.
MAX_PAGE_CHARACTERS = 100_000
# PDFium writes one of these for a hyphen that ends a line, and no line break after it.
SOFT_HYPHEN = "\xad"
_WORD = re.compile(r"[^\s\x00-\x1f\xad]+\xad?")
_LINE = re.compile(r"[^\s\x00-\x1f\xad](?:[^\r\n\xad]*[^\s\x00-\x1f\xad])?\xad?")
_MAY_HOLD_A_LABEL = re.compile(r"F ?[iI] ?[gG]|T ?(?:a ?b|A ?B)|Scheme|Abb|10\.\d{4}")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_WIDEST_SPACE = 1.2  # In units of the font size, as are the other distances here.


class Line(NamedTuple):
    text: str
    # On the page turned clockwise by `turn` quarters, where this line reads left to right.
    box: Rect
    turn: int
    size: float


def read_lines(page: pdfium.PdfPage) -> list[Line]:
    lines = []
    words: list[Line] = []
    for word in _words(page):
        if words and not _continues(words, word):
            lines.append(_join(words))
            words = []
        words.append(word)
    return [*lines, _join(words)] if words else lines


def _continues(words: list[Line], word: Line) -> bool:
    last = words[-1]
    size = max(last.size, word.size)
    if word.turn != last.turn or last.box.y_overlap(word.box) < 0.2 * min(last.size, word.size):
        return False
    gap = word.box.x0 - last.box.x1
    if len(words) <= 3 and FIGURE_LABEL.fullmatch(" ".join(w.text for w in words).rstrip(".:| ")):
        return -size < gap < 5 * size
    if len(words) == 1 and last.text.isdigit() and last.size != word.size and gap > 0.7 * size:
        return False  # A manuscript's line number.
    return -2 * size < gap < _WIDEST_SPACE * size


def _join(words: list[Line]) -> Line:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    text = " ".join(word.text for word in words)
    text = text if text.isascii() else text.translate(_LIGATURES)
    return Line(
        text, hull(word.box for word in words), words[0].turn, max(sizes, key=sizes.__getitem__)
    )


def _words(page: pdfium.PdfPage) -> Iterator[Line]:
    left, bottom, right, top = page.get_bbox()
    width, height = right - left, top - bottom
    sheet = Rect(0, 0, width, height)
    text_page = page.get_textpage()
    handle = text_page.raw
    x0, x1, y0, y1 = (ctypes.c_double() for _ in range(4))
    matrix = raw.FS_MATRIX()

    def place(index: int) -> Rect:
        raw.FPDFText_GetCharBox(handle, index, x0, x1, y0, y1)
        return Rect(x0.value - left, top - y1.value, x1.value - left, top - y0.value)

    for start, end, text in _spans(text_page):
        box = hull((place(start), place(end - 1)))
        if not sheet.gap(box) < 1:
            continue
        raw.FPDFText_GetMatrix(handle, start, matrix)
        size = raw.FPDFText_GetFontSize(handle, start) * math.hypot(matrix.c, matrix.d)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if not math.isfinite(size + quarters + box.area):
            continue
        turn = round(quarters) % 4
        box = box.turned(turn, width, height)
        if abs(quarters - round(quarters)) > 0.05 and abs(size) > 30:
            continue  # A watermark.
        if size < 1.5:
            size = max(1.4 * box.height, 1)  # Bitmap fonts state no useful size.
        raw.FPDFText_GetCharOrigin(handle, start, x0, y0)
        x, y = x0.value - left, top - y0.value
        baseline = Rect(x, y, x, y).turned(turn, width, height).y0
        # Room for the ascenders and descenders of the letters in between.
        upper, lower = min(box.y0, baseline - 0.75 * size), max(box.y1, baseline + 0.22 * size)
        yield Line(text, Rect(box.x0, upper, box.x1, lower), turn, round(size, 1))
    text_page.close()


def _spans(text_page: pdfium.PdfTextPage) -> Iterator[tuple[int, int, str]]:
    """Words, or whole lines of plain prose, with the indexes of their characters."""
    text = _characters(text_page)
    colour = [ctypes.c_uint() for _ in range(4)]

    def is_white(index: int) -> bool:
        raw.FPDFText_GetFillColor(text_page.raw, index, *colour)
        return colour[0].value == colour[1].value == colour[2].value == 255

    spans = []
    for line in _LINE.finditer(text):
        start, end = line.span()
        # Placing every word would take longer than drawing the figures.
        if _is_plain_prose(text_page, line) and not is_white(start) and not is_white(end - 1):
            spans.append((False, start, end))
            continue
        for word in _WORD.finditer(text, start, end):
            start, end = word.span()
            white = is_white(start)
            if white != is_white(end - 1):
                middle = next(index for index in range(start, end) if is_white(index) != white)
                spans += [(white, start, middle), (not white, middle, end)]
            else:
                spans.append((white, start, end))
    for white, run in groupby(spans, itemgetter(0)):
        words = [(start, end, _cleaned(text[start:end])) for _, start, end in run]
        # White text is hidden under other text, or is part of a drawing, unless it is a caption.
        if not white or FIGURE_LABEL.match(" ".join(word for _, _, word in words[:4])):
            yield from words


def _characters(text_page: pdfium.PdfTextPage) -> str:
    """The page's text, with each character at PDFium's index for it."""
    count = min(text_page.count_chars(), MAX_PAGE_CHARACTERS)
    text = text_page.get_text_range(0, count) if count > 0 else ""
    if len(text) != count:  # The text as a whole leaves some characters out.
        handle, character = text_page.raw, raw.FPDFText_GetUnicode
        text = "".join([chr(min(character(handle, index), 0x10FFFF)) for index in range(count)])
    return text.replace("\x02", SOFT_HYPHEN).replace("\ufffe", SOFT_HYPHEN)


def _is_plain_prose(text_page: pdfium.PdfTextPage, line: re.Match[str]) -> bool:
    """Is it level, in one size, and too tightly set to be several columns?"""
    length = len(line[0])
    if not 35 <= length <= 160 or not line[0][0].isalpha() or _MAY_HOLD_A_LABEL.search(line[0]):
        return False
    first, last = (text_page.get_charbox(i, loose=True) for i in (line.start(), line.end() - 1))
    height = first[3] - first[1]
    level = abs(first[1] - last[1]) + abs(first[3] - last[3]) < 0.15 * height
    return level and 0.25 * height < (last[2] - first[0]) / length < 0.6 * height


def _cleaned(text: str) -> str:
    # Characters beyond U+FFFF arrive as surrogate pairs.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(_WORD.findall(whole))
