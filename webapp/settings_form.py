"""A Django form for any typed settings."""

from collections.abc import Mapping
from typing import Any

from django import forms
from pydantic.fields import FieldInfo

from core.errors import GlintError
from core.settings import Settings


class SettingsForm(forms.Form):
    """After validation, `settings` holds the typed result."""

    use_required_attribute = False
    settings: Settings

    def __init__(
        self,
        settings_type: type[Settings],
        data: Mapping[str, Any] | None = None,
        leave_out: tuple[str, ...] = (),
        **options: Any,
    ) -> None:
        super().__init__(data, **options)
        self.settings_type = settings_type
        schemas = settings_type.model_json_schema()["properties"]
        for name, info in settings_type.model_fields.items():
            if name not in leave_out:
                self.fields[name] = _field(info, schemas[name])

    def clean(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if value != ""}
        if not self.errors:
            try:
                self.settings = self.settings_type.parse(values)
            except GlintError as error:
                raise forms.ValidationError(str(error)) from None
        return values

    def basic_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.settings_type.basic]

    def advanced_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.settings_type.basic]


def in_words(settings_type: type[Settings], values: Mapping[str, Any]) -> dict[str, str]:
    """Settings by their titles, in the form's order, which PostgreSQL's JSON doesn't keep."""
    fields = settings_type.model_fields.items()
    return {info.title or name: _word(values[name]) for name, info in fields if name in values}


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return "automatic" if value is None else str(value)


def _field(info: FieldInfo, schema: dict[str, Any]) -> forms.Field:
    # An optional setting is "anyOf" its type and null; an empty box leaves it to training.
    optional = "anyOf" in schema
    schema = schema["anyOf"][0] if optional else schema
    common: dict[str, Any] = {
        "label": info.title,
        "help_text": info.description or "",
        "initial": info.default,
        "required": not optional and schema["type"] != "boolean",
    }
    if schema["type"] == "boolean":
        return forms.BooleanField(**common)
    if "enum" in schema:
        choices = [("", "automatic")] * optional + [(value, value) for value in schema["enum"]]
        coerce: Any = type(schema["enum"][0])
        return forms.TypedChoiceField(choices=choices, coerce=coerce, **common)
    number = forms.IntegerField if schema["type"] == "integer" else forms.FloatField
    return number(
        min_value=schema.get("minimum"),
        max_value=schema.get("maximum"),
        widget=forms.NumberInput({"placeholder": "automatic"} if optional else None),
        **common,
    )
