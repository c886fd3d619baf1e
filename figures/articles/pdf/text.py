"""Sort a document's text into running heads, captions, prose and the rest."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium

from figures.articles.identity import FIGURE_LABEL
from figures.articles.pdf.geometry import Rect, hull
from figures.articles.pdf.lines import SOFT_HYPHEN, Line, read_lines

TABLE_LABEL = re.compile(
    r"(?:Supplementary )?(?:T ?(?:a ?b ?l ?e|A ?B ?L ?E)|Tab\.|Algorithm|Listing|Box) ?"
    r"(?:[A-Z]?\d+(?:\.\d+)?|[IVX]+)(?: ?[.:|–—]| [A-Z(]|$)"
)
_MARGIN = 0.12  # The share of the page, at each edge, where running heads may stand.
_OPEN_BLOCKS = 40


@dataclass(eq=False)
class Block:
    """Lines of one size and direction, each right below the last."""

    lines: list[Line]

    @cached_property
    def box(self) -> Rect:
        return hull(line.box for line in self.lines)

    @cached_property
    def text(self) -> str:
        # Some PDFs hold a second, covered copy of each line.
        copies = groupby((line.text for line in self.lines), lambda text: text.replace(" ", ""))
        text = " ".join(next(same) for _, same in copies)
        # A hyphen between small letters is taken to have broken a word.
        text = re.sub(f"(?<=[a-z]){SOFT_HYPHEN} (?=[a-z])", "", text)
        return re.sub(f"{SOFT_HYPHEN} ?", "-", text)

    @property
    def turn(self) -> int:
        return self.lines[0].turn

    @property
    def size(self) -> float:
        return self.lines[-1].size


class PageText(NamedTuple):
    # Of the page before any turn.
    width: float
    height: float
    lines: list[Line]

    def place(self, text: Line | Block, turn: int) -> Rect:
        """Where text lies on the page turned by `turn` quarters."""
        return text.box.turned(turn - text.turn, *self.size(text.turn))

    def size(self, turn: int) -> tuple[float, float]:
        return (self.height, self.width) if turn % 2 else (self.width, self.height)


def read_page_text(page: pdfium.PdfPage) -> PageText:
    left, bottom, right, top = page.get_bbox()
    return PageText(right - left, top - bottom, read_lines(page))


class DocumentText:
    def __init__(self, pages: list[PageText]) -> None:
        self.pages = pages
        self.body_size, self._spacing = _body_style(pages)
        self.running_heads = _running_heads(pages)

    def blocks(self, index: int) -> list[Block]:
        """A page's text, without its running heads."""
        heads = set(self.running_heads[index])
        blocks: list[Block] = []
        recent: list[Block] = []
        lines = (line for line in self.pages[index].lines if line not in heads)
        for line in sorted(lines, key=lambda line: (line.turn, line.box.y1)):
            above = (b for b in reversed(recent) if b.lines[-1].box.x_overlap(line.box) > 0)
            block = next((b for b in above if b.turn == line.turn), None)
            if block and self._continues(block, line):
                block.lines.append(line)
                recent.remove(block)
            else:
                block = Block([line])
                blocks.append(block)
            recent = [*recent[-_OPEN_BLOCKS:], block]
        return blocks

    def is_prose(self, block: Block) -> bool:
        if re.match(r"\(?[a-z]\) ", block.text):
            return False  # A panel's own caption.
        worded = [line for line in block.lines if len(re.findall(r"[^\W\d]{2,}", line.text)) >= 5]
        if abs(block.size / self.body_size - 1) < 0.06:
            return len(worded) >= 2 or any(len(line.text) > 55 for line in worded)
        long_lines = sum(len(line.text) > 45 for line in worded)
        full_width = any(len(line.text) > 110 for line in worded)
        return block.size > 0.6 * self.body_size and (long_lines >= 3 or full_width)

    def _continues(self, block: Block, line: Line) -> bool:
        last = block.lines[-1]
        if FIGURE_LABEL.match(line.text) or TABLE_LABEL.match(line.text):
            mid_sentence = len(last.text) > 30 and not last.text.endswith((".", ")"))
            if not mid_sentence or line.size != last.size:
                return False
        pitch = line.box.y1 - last.box.y1
        is_heading = len(block.lines) == 1 and FIGURE_LABEL.match(last.text)
        if is_heading and len(last.text) < 16:
            return pitch < (self._spacing + 1) * last.size and line.size < 1.15 * last.size
        if not (0.8 if is_heading else 0.93) < line.size / last.size < 1.07:
            return False
        if len(block.lines) > 2:
            usual = (last.box.y1 - block.lines[0].box.y1) / (len(block.lines) - 1)
            return pitch < usual + 0.55 * line.size
        return pitch < max(1.65, self._spacing + 0.25) * line.size


def _body_style(pages: list[PageText]) -> tuple[float, float]:
    """The size of the body text, and its line spacing in units of that size."""
    sizes: Counter[float] = Counter()
    for page in pages:
        # Lines with years or initials are left out: references can outweigh the body.
        for line in page.lines:
            if len(line.text) > 30 and not re.search(
                r"\b(?:19|20)\d\d\b|[A-Z][.,] ?[A-Z]", line.text
            ):
                sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=10.0)
    pitches: Counter[float] = Counter()
    for page in pages:
        body = [line for line in page.lines if line.size == size and len(line.text) > 30]
        pitches.update(round((b.box.y1 - a.box.y1) / size, 1) for a, b in pairwise(body))
    usual = (pitch for pitch, _ in pitches.most_common() if 0.9 <= pitch <= 3)
    return size, next(usual, 1.2)


def _running_heads(pages: list[PageText]) -> list[list[Line]]:
    """For each page, the lines in its margins that other pages repeat in the same place."""
    repeats: dict[tuple[str, int], list[tuple[int, Line]]] = defaultdict(list)
    for index, page in enumerate(pages):
        for line in page.lines:
            height = page.size(line.turn)[1]
            from_edge = min(line.box.y1, height - line.box.y0)
            if from_edge < _MARGIN * height and not FIGURE_LABEL.match(line.text):
                repeats[re.sub(r"\d+", "0", line.text), round(from_edge / 4)].append((index, line))
    heads: list[list[Line]] = [[] for _ in pages]
    for found in repeats.values():
        on_pages = len({index for index, _ in found})
        # Tick labels repeat too, but many times on one page.
        if on_pages >= max(2, min(len(pages) // 4, 5)) and len(found) <= 3 * on_pages:
            for index, line in found:
                heads[index].append(line)
    return heads
