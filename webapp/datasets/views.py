from pathlib import PurePosixPath

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import GlintError
from webapp import responses
from webapp.datasets import dependents, purge, services
from webapp.datasets.forms import NewDatasetForm, PurgeForm, SettingsForm
from webapp.datasets.models import Dataset, Item
from webapp.datasets.overview import balance_for, group_page
from webapp.labels.sight import blind_name
from webapp.projects.access import Role, fetch
from webapp.projects.models import Project
from webapp.requests import Request, posted, whole_number

DISPLAY_SIDE = 1800


def new_dataset(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk, Role.MANAGER)
    form = NewDatasetForm(posted(request))
    if form.is_valid():
        try:
            return redirect("imports", services.create_dataset(project, **form.cleaned_data).pk)
        except GlintError as error:
            form.add_error("name", str(error))
    return render(request, "datasets/new.html", {"project": project, "form": form})


def dataset_overview(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk)
    page = group_page(
        dataset,
        request.user,
        after=whole_number(request.GET, "after", 0),
        before=whole_number(request.GET, "before", 0),
    )
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "balance": balance_for(dataset, request.user),
        "groups": page,
    }
    return render(request, "datasets/overview.html", context)


def dataset_settings(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    form = SettingsForm(posted(request), initial={"name": dataset.name, "blind": dataset.blind})
    if form.is_valid():
        try:
            services.configure(dataset, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("dataset-settings", pk)
        except GlintError as error:
            form.add_error("name", str(error))
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "form": form,
        "has_archived_items": purge.archived_items(dataset).exists(),
    }
    return render(request, "datasets/settings.html", context)


@require_POST
def archive(request: Request, pk: int, archived: bool) -> HttpResponse:
    services.set_archived(fetch(Dataset, request.user, pk, Role.MANAGER), archived)
    return redirect("dataset-overview", pk)


def purge_dataset(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    form = PurgeForm(dataset, posted(request))
    if form.is_valid():
        purge.start_dataset_purge(dataset, request.user)
        return redirect(dataset.project)
    context = {"form": form, "dependents": dependents.of_dataset(dataset)}
    return _purge_page(request, dataset, "datasets/purge.html", context)


def purge_items(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    form = PurgeForm(dataset, posted(request))
    if form.is_valid():
        count = whole_number(request.POST, "count", 0)
        return redirect(purge.start_item_purge(dataset, count, request.user))
    context = {"form": form, "dependents": dependents.of_archived_items(dataset)}
    return _purge_page(request, dataset, "datasets/purge_items.html", context)


def _purge_page(request: Request, dataset: Dataset, template: str, context: dict) -> HttpResponse:
    place = {"project": dataset.project, "dataset": dataset, "section": "dataset-settings"}
    return render(request, template, place | context)


def item_picture(request: Request, pk: int) -> HttpResponse:
    return responses.picture(fetch(Item, request.user, pk).read_image(), DISPLAY_SIDE)


def item_file(request: Request, pk: int) -> FileResponse:
    item = fetch(Item, request.user, pk)
    name = item.name
    if item.dataset.blinds(request.user):
        name = blind_name(item.dataset, pk) + PurePosixPath(name).suffix
    return responses.download(item.dataset.file_path(item.file), name)
