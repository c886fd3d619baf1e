"""Numbers as people type them, with either decimal mark. An ambiguous one is never guessed."""

import math
import re
from collections.abc import Iterable

from core.errors import GlintError
from core.workbook import Number

_SPACED = re.compile(r"(?<=\d)[\s'’_](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:\{comma}\d{{2,3}})*\{comma}\d{{3}})(?:\{point}\d*)?(?:[eE][+-]?\d+)?"
    )
    for point, comma in (".,", ",.")
}


def parse_number(text: str, decimal_mark: str = "", whole: bool = False) -> float:
    """A number that isn't negative. `decimal_mark` settles "1,234"; so does being `whole`."""
    digits = _SPACED.sub("", text).removeprefix("+")
    marks = "." if isinstance(text, Number) else _possible_marks(digits)
    if len(marks) == 2 and _EITHER.fullmatch(digits):
        marks = ("," if "." in digits else ".") if whole else decimal_mark
        if not marks:
            thousands = re.sub("[.,]", "", digits)
            raise GlintError(
                f"{text!r} could be {thousands} or {digits.replace(',', '.')}: "
                f"write {thousands} or {digits}0."
            )
    try:
        value = float(digits.replace("," if marks[0] == "." else ".", "").replace(",", "."))
    except (ValueError, IndexError):
        value = math.nan
    if not 0 <= value < 1e15 or (whole and not value.is_integer()):
        raise GlintError(f"{text[:80]!r} is not a {'whole ' if whole else ''}positive number.")
    return value


def decimal_mark_of(texts: Iterable[str]) -> str:
    """The mark that a column's unambiguous numbers agree on, or ""."""
    typed = (text for text in texts if not isinstance(text, Number))
    marks = {m for text in typed if len(m := _possible_marks(_SPACED.sub("", text))) == 1}
    return marks.pop() if len(marks) == 1 else ""


def _possible_marks(digits: str) -> str:
    return "".join(m for m, form in _FORMS.items() if len(digits) < 40 and form.fullmatch(digits))
