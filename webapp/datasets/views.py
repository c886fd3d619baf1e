from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render

from core.errors import GlintError
from webapp import responses
from webapp.datasets import services
from webapp.datasets.models import Dataset, Item
from webapp.projects.access import Role, fetch
from webapp.projects.models import Project
from webapp.requests import Request, posted

DISPLAY_SIDE = 1800


class NewDatasetForm(forms.Form):
    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(label="It holds", choices=Dataset.Kind, widget=forms.RadioSelect)


def new_dataset(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk, Role.MANAGER)
    form = NewDatasetForm(posted(request))
    if form.is_valid():
        try:
            return redirect("imports", services.create_dataset(project, **form.cleaned_data).pk)
        except GlintError as error:
            form.add_error("name", str(error))
    return render(request, "datasets/new.html", {"project": project, "form": form})


def item_picture(request: Request, pk: int) -> HttpResponse:
    return responses.picture(fetch(Item, request.user, pk).read_image(), DISPLAY_SIDE)


def item_file(request: Request, pk: int) -> FileResponse:
    item = fetch(Item, request.user, pk)
    return responses.download(item.dataset.file_path(item.file), item.name)
