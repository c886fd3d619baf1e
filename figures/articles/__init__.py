"""Figures, captions and metadata from PDFs, JATS XML and PMC packages."""

from figures.articles.reader import Article, ArticleFigure, read_article
from figures.articles.sources import Source, find_sources

__all__ = ["Article", "ArticleFigure", "Source", "find_sources", "read_article"]
