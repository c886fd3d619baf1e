"""The largest articles and XML files that Glint accepts. docs/articles.md states them for users."""

from core.limits import GB, MB

MAX_PDF_PAGES = 2000
MAX_PDF_BYTES = 1 * GB
MAX_XML_BYTES = 50 * MB
