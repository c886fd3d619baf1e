"""What users are told about bad input."""

from typing import NamedTuple


class GlintError(Exception):
    """Bad input or an impossible request. The message is one plain line that names the cause."""


class Problem(NamedTuple):
    """Something wrong with one file, which doesn't stop the rest of an import."""

    file: str
    message: str
