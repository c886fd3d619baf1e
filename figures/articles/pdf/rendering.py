"""Draw parts of pages."""

import math

import numpy as np
import pypdfium2 as pdfium

from figures.articles.pdf.geometry import Rect

FIGURE_DPI = 200
# A poster is drawn at a lower resolution rather than refused.
MAX_RENDER_PIXELS = 16_000_000


def render(page: pdfium.PdfPage, turn: int, area: Rect, scale: float) -> np.ndarray:
    """BGR pixels of an area of the page turned clockwise by `turn` quarters."""
    page.set_rotation(90 * turn)
    width, height = (round(side * scale) for side in page.get_size())
    columns, rows = (max(1, round(side * scale)) for side in (area.width, area.height))
    bitmap = pdfium.PdfBitmap.new_native(columns, rows, pdfium.raw.FPDFBitmap_BGR)
    pixels = bitmap.to_numpy()
    pixels.fill(255)
    left, top = -round(area.x0 * scale), -round(area.y0 * scale)
    pdfium.raw.FPDF_RenderPageBitmap(bitmap, page, left, top, width, height, 0, 0)
    bitmap.close()
    return pixels


def render_figure(page: pdfium.PdfPage, turn: int, area: Rect, hidden: list[Rect]) -> np.ndarray:
    """The figure in an area, without the text that reaches into it from outside."""
    scale = min(FIGURE_DPI / 72, math.sqrt(MAX_RENDER_PIXELS / area.area))
    pixels = render(page, turn, area, scale)
    for x0, y0, x1, y1 in hidden:
        pixels[Rect(x0 - area.x0, y0 - area.y0, x1 - area.x0, y1 - area.y0).pixels(scale)] = 255
    return pixels
