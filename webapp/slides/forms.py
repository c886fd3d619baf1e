from collections.abc import Mapping
from typing import Any

from django import forms

from core.errors import GlintError
from webapp.datasets.models import Group

COLUMNS = ("name", "status", "patient", "red_cells", "volume_ul")


class SlideForm(forms.ModelForm):
    """Only the columns that are given, so that two people's edits don't undo each other."""

    red_cells = forms.IntegerField(required=False, min_value=1, max_value=10**15)
    volume_ul = forms.FloatField(label="Volume", required=False, min_value=1e-9, max_value=1e6)

    class Meta:
        model = Group
        fields = COLUMNS

    def __init__(self, changes: Mapping[str, Any], instance: Group) -> None:
        super().__init__(changes, instance=instance)
        self.fields = {name: field for name, field in self.fields.items() if name in changes}
        if not self.fields:
            raise GlintError(f"Give one of: {', '.join(COLUMNS)}.")

    def clean_name(self) -> str:
        name, slide = self.cleaned_data["name"], self.instance
        if name != slide.name and slide.dataset.groups.filter(name=name).exists():
            raise forms.ValidationError("Another slide has this name.")
        return name
