"""Figures from a PDF: lines -> text -> legends and layout -> regions -> pairing -> rendering."""

from figures.articles.pdf.document import Pdf, PdfFigure, read_pdf, read_pdf_metadata

__all__ = ["Pdf", "PdfFigure", "read_pdf", "read_pdf_metadata"]
