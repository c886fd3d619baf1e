"""A model's card. An uploaded one is anyone's JSON, so it is checked before a page sees it."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from core.errors import GlintError
from detection.imaging import COLUMNS

MAX_CARD_BYTES = 100_000
MAX_DEPTH = 8

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Profile = Annotated[list[float], Field(min_length=len(COLUMNS), max_length=len(COLUMNS))]


class Card(BaseModel):
    """The entries that Glint gives a meaning to. Any others are shown as text."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)

    dataset: str = ""
    snapshot: str = ""
    synthetic: StrictBool = False
    author: str | None = None
    operating_point: str = ""
    protocol: str = ""
    held_out: dict[str, Annotated[list[Share], Field(min_length=3, max_length=3)]] = {}
    seed: Count = 0
    positives: Count = 0
    negatives: Count = 0
    chosen: dict[str, str] = {}
    libraries: dict[str, str] = {}
    notes: list[str] = []
    imaging: Annotated[list[Profile], Field(min_length=2, max_length=2)] | None = None


def check_card(card: dict[str, Any]) -> None:
    _check_value(card, 0)
    try:
        size = len(json.dumps(card, allow_nan=False, ensure_ascii=False).encode())
        Card.model_validate(card)
    except ValidationError as error:
        entry = error.errors()[0]["loc"][0]
        raise GlintError(f"This model's card has a faulty entry: {entry}.") from None
    except ValueError:
        raise GlintError("This model's card holds a number or text that isn't valid.") from None
    if size > MAX_CARD_BYTES:
        raise GlintError(f"A model's card may have {MAX_CARD_BYTES // 1000} kB at most.")


def _check_value(value: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise GlintError("This model's card is nested too deeply.")
    # PostgreSQL can't store it.
    if isinstance(value, str) and "\0" in value:
        raise GlintError("This model's card holds a null character.")
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_value(part, depth + 1)


def entries(card: dict[str, Any]) -> dict[str, list[tuple[str, str]]]:
    """Titles and texts for the card's parts that are free in form."""
    others = {key: value for key, value in card.items() if key not in Card.model_fields}
    parts = {"chosen": card.get("chosen", {}), "libraries": card.get("libraries", {})}
    return {
        name: [(key.replace("_", " "), _text(value)) for key, value in part.items()]
        for name, part in (parts | {"others": others}).items()
    }


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(part)}" for key, part in value.items())
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
