"""Open a PDF within limits, and read its figures."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from core.errors import GlintError
from core.limits import GB
from figures.articles.identity import Metadata, supplementary_number
from figures.articles.pdf.metadata import is_supplement, read_metadata
from figures.articles.pdf.pairing import FigureFinder
from figures.articles.pdf.text import DocumentText, PageText, read_page_text
from figures.articles.pictures import stacked
from figures.limits import MAX_PDF_BYTES, MAX_PDF_PAGES

# The format's own limit, in points.
_MAX_PAGE_SIDE = 14_400
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


class PdfFigure(NamedTuple):
    number: str
    caption: str
    page: int
    png: bytes


class Pdf(NamedTuple):
    metadata: Metadata
    figures: list[PdfFigure]
    problems: list[str]


def read_pdf(path: Path) -> Pdf:
    problems: list[str] = []
    figures: list[PdfFigure] = []
    with _opened(path) as document:
        text = _read_text(document, len(document), problems)
        if not any(page.lines for page in text.pages):
            raise GlintError(
                problems[0]
                if problems
                else "The PDF has no text, so it is probably scanned; run OCR on it first."
            )
        supplement = is_supplement(text)
        for number, (caption, page, crops) in FigureFinder(document, text).pairings():
            if not crops:
                problems.append(f"Figure {number}: no picture fits its caption on page {page + 1}.")
                continue
            png = stacked(crop.png for crop in crops) if crops[1:] else crops[0].png
            if supplement and not any(figure.number == f"S{number}" for figure in figures):
                number = supplementary_number(number)
            figures.append(PdfFigure(number, caption, page + 1, png))
        if not figures and not problems:
            problems.append(_why_no_figures(text))
        return Pdf(read_metadata(document, text), figures, problems)


def read_pdf_metadata(path: Path) -> Metadata:
    """Quick: it reads the first pages only."""
    with _opened(path) as document:
        return read_metadata(document, _read_text(document, min(3, len(document)), []))


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    if path.stat().st_size > MAX_PDF_BYTES:
        raise GlintError(f"The PDF is larger than the limit of {MAX_PDF_BYTES // GB} GB.")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(path)) as document:
            if len(document) > MAX_PDF_PAGES:
                raise GlintError(
                    f"The PDF has {len(document):,} pages; the limit is {MAX_PDF_PAGES:,}."
                )
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise GlintError("The PDF is encrypted; save a copy without its password.") from None
        raise GlintError("The file is damaged, cut short or not a PDF.") from None


def _read_text(document: pdfium.PdfDocument, count: int, problems: list[str]) -> DocumentText:
    pages = []
    for index in range(count):
        try:
            with closing(document[index]) as page:
                if not all(1 <= side <= _MAX_PAGE_SIDE for side in page.get_size()):
                    raise pdfium.PdfiumError("Impossible page size")
                pages.append(read_page_text(page))
        except pdfium.PdfiumError:
            problems.append(f"Page {index + 1} is damaged.")
            pages.append(PageText(0, 0, []))
    return DocumentText(pages)


def _why_no_figures(text: DocumentText) -> str:
    # A library's cover sheet or stamp is often the only text in a scan.
    pages = zip(text.pages, text.running_heads, strict=True)
    if 2 * sum(len(page.lines) == len(heads) for page, heads in pages) >= len(text.pages):
        return "Most pages have no text, so the PDF is probably scanned; run OCR on it first."
    return "The PDF has no figure captions, so no figures were found."
