"""CSV exports in which no text can run as a spreadsheet formula."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable
from typing import Any, Protocol

# Apostrophes in front are matched too, so that text which looks escaped comes back unchanged.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


class Writable(Protocol):
    def write(self, text: str, /) -> Any: ...


def write_csv(
    stream: Writable,
    header: Iterable[str],
    rows: Iterable[Iterable[Any]],
    precision: Callable[[float], Any] = float,
) -> None:
    """Write rows as they come. Numbers stay numbers, also those already formatted as text.

    Floats get the digits that tell values of the type `precision` apart. Give np.float32 for
    features and scores, whose further digits are noise.
    """

    def written(cell: Any) -> Any:
        return precision(cell) if type(cell) is float else cell

    csv.writer(stream, lineterminator="\n").writerows(
        [escape(cell) if isinstance(cell, str) else written(cell) for cell in row]
        for row in itertools.chain([header], rows)
    )


def escape(text: str) -> str:
    if "\r" in text:  # csv leaves a bare one unquoted, and it would start a new row
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text[:1].isalnum() or not _FORMULA.match(text) or _NUMBER.fullmatch(text):
        return text
    return "'" + text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
