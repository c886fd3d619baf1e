"""The form that starts an experiment: any number of methods, and one way to split."""

from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.db.models import Q
from django.http import QueryDict

from core.errors import GlintError
from glint.evaluation import Protocol, Row
from glint.methods import METHODS, method_type, methods_for
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment
from webapp.experiments.services import MAX_ROWS, check_kind
from webapp.settings_form import SettingsForm
from webapp.snapshots.models import Snapshot

OBJECTS_ONLY = ("leave_out_gametocytes", "leave_out_overexposed")


class RowForm:
    """One method and its settings. `key` tells its fields from those of the other rows."""

    def __init__(
        self,
        dataset: Dataset,
        key: int,
        method: str = "",
        data: QueryDict | None = None,
        initial: Mapping[str, Any] | None = None,
    ) -> None:
        self.key = key
        self.choices = [(name, METHODS[name].description) for name in methods_for(dataset.kind)]
        self.method = method or self.choices[0][0]
        check_kind(self.method, dataset)
        settings_type = method_type(self.method).settings_type
        self.form = SettingsForm(settings_type, data, prefix=f"row{key}", initial=initial)

    @property
    def row(self) -> Row:
        return Row(self.method, self.form.settings.model_dump())


class ExperimentForm(forms.Form):
    """`like` is an earlier experiment to start from."""

    name = forms.CharField(max_length=200, required=False, help_text="Optional.")
    snapshot = forms.ModelChoiceField(
        Snapshot.objects.none(), required=False, label="Labels", empty_label="As they are now"
    )
    test_on_model_labels = forms.BooleanField(
        required=False,
        label="Also test on labels accepted from a model",
        help_text="They always train. As truth, they flatter models like the one that gave them.",
    )

    def __init__(
        self, dataset: Dataset, data: QueryDict | None, like: Experiment | None = None
    ) -> None:
        super().__init__(data)
        self.earlier = list(like.results.all()) if like else []
        offered = ~Q(name="") | Q(pk=like and like.snapshot_id)
        self.snapshots = dataset.snapshots.filter(offered)
        cast(forms.ModelChoiceField, self.fields["snapshot"]).queryset = self.snapshots
        if like:
            self.initial = {
                # Only a snapshot that someone named outranks the labels corrected since.
                "snapshot": like.snapshot_id if like.snapshot and like.snapshot.name else None,
                "test_on_model_labels": like.test_on_model_labels,
            }
        leave_out = () if dataset.kind == Dataset.Kind.OBJECTS else OBJECTS_ONLY
        self.protocol = SettingsForm(
            Protocol, data, leave_out, prefix="protocol", initial=like and like.settings
        )
        if data is not None:
            self.rows = _posted_rows(dataset, data)
        else:
            self.rows = [
                RowForm(dataset, key, result.method, initial=result.settings)
                for key, result in enumerate(self.earlier)
            ] or [RowForm(dataset, 0)]

    def chosen_rows(self) -> list[Row]:
        """A row of the paper's that is left as it was keeps the paper's number."""
        paper = [result.row for result in self.earlier if result.paper_accuracy]
        return [
            next((p for p in paper if (p.name, p.settings) == (row.name, row.settings)), row)
            for row in (form.row for form in self.rows)
        ]

    def is_valid(self) -> bool:
        parts = [self.protocol, *(row.form for row in self.rows)]
        return all([super().is_valid(), *(part.is_valid() for part in parts)])


def _posted_rows(dataset: Dataset, data: QueryDict) -> list[RowForm]:
    keys = data.getlist("row")
    if len(keys) > MAX_ROWS or not all(key.isdecimal() and len(key) < 20 for key in keys):
        raise GlintError(f"An experiment takes 1 to {MAX_ROWS} methods.")
    return [RowForm(dataset, int(key), data.get(f"method{key}", ""), data) for key in keys]


class NotesForm(forms.Form):
    name = forms.CharField(max_length=200)
    notes = forms.CharField(max_length=10_000, required=False, widget=forms.Textarea({"rows": 3}))
