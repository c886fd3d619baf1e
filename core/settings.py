"""Typed settings: the one source of forms, command-line options and API schemas."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import GlintError


class Settings(BaseModel):
    """Fields are bool, int, float or Literal (or one of them or None), each with a default,
    bounds, a title and a description in a scientist's words."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    # Forms show these fields, and put the rest under "Advanced".
    basic: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate typed values or text. Raises GlintError that names the setting."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            if first["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise GlintError(f"There is no setting {name!r}. Settings: {known}.") from None
            message = first["msg"].removeprefix("Value error, ")
            raise GlintError(f"{name}: {message}" if name else message) from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.parse(self.model_dump() | dict(changes))
