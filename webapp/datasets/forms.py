from django import forms
from django.http import QueryDict

from webapp.datasets.models import Dataset


class NewDatasetForm(forms.Form):
    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(label="It holds", choices=Dataset.Kind, widget=forms.RadioSelect)


class SettingsForm(forms.Form):
    name = forms.CharField(max_length=100)
    blind = forms.BooleanField(
        label="Label blind",
        required=False,
        help_text="Only managers see other people's labels, predictions, experiments and exports. "
        "Use it to measure how well labellers agree.",
    )


class PurgeForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type the dataset's name", widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, dataset: Dataset, data: QueryDict | None) -> None:
        super().__init__(data)
        self.dataset = dataset

    def clean_name(self) -> None:
        if self.cleaned_data["name"].split() != self.dataset.name.split():
            raise forms.ValidationError(f"The name is {self.dataset}. Nothing was purged.")
