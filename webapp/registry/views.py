"""Model versions: their cards and files, and what a manager does with them."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import GlintError
from glint.methods import METHODS, method_type
from webapp import responses
from webapp.datasets.models import Dataset
from webapp.experiments.models import Result
from webapp.experiments.pages import open_result
from webapp.experiments.review import Review
from webapp.projects.access import Role, fetch, role_of
from webapp.projects.models import Project
from webapp.registry import card, defaults, services
from webapp.registry.models import ModelVersion, Promotion
from webapp.requests import Request, whole_number
from webapp.settings_form import in_words

LATEST = 20


def versions(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk)
    archived = "archived" in request.GET
    history = Promotion.objects.select_related("version", "previous", "author")
    context = {
        "project": project,
        "archived": archived,
        "any_archived": project.model_versions.filter(archived=True).exists(),
        "versions": project.model_versions.filter(archived=archived).select_related(
            "job", "author"
        ),
        "datasets": project.datasets.filter(archived=False)
        .select_related("default_model")
        .prefetch_related(
            Prefetch("promotions", history[:LATEST], "history"),
            Prefetch("promotions", history.filter(undone=None)[:1], "standing"),
        ),
    }
    return render(request, "registry/list.html", context)


def version(request: Request, pk: int) -> HttpResponse:
    version = fetch(ModelVersion, request.user, pk)
    sighted = {} if role_of(request.user, version.project) >= Role.MANAGER else {"blind": False}
    visible = version.project.datasets.filter(**sighted)
    runs = version.runs.filter(dataset__in=visible).select_related("dataset", "job")
    tests = version.tests.filter(dataset__in=visible, archived=False)
    context = {
        "project": version.project,
        "section": "models",
        "version": version,
        "description": METHODS[version.method].description,
        "settings": in_words(method_type(version.method).settings_type, version.settings),
        "entries": card.entries(version.card),
        "held_out": list(version.card.get("held_out", {}).items()),
        "file_name": _file_name(version),
        "datasets": visible.filter(kind=version.kind, archived=False),
        "runs": runs[:LATEST],
        "tests": tests.select_related("dataset", "job").prefetch_related(
            Prefetch("results", Result.objects.only("experiment", "summary"))
        )[:LATEST],
    }
    return render(request, "registry/detail.html", context)


def version_file(request: Request, pk: int) -> FileResponse:
    version = fetch(ModelVersion, request.user, pk)
    # A model can repeat the labels that it learnt.
    if version.snapshot:
        version.snapshot.dataset.require_sight(request.user)
    return responses.download(version.path, _file_name(version))


@require_POST
def upload(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk, Role.MANAGER)
    if not (file := request.FILES.get("file")):
        raise GlintError("Choose a model file first.")
    version = services.upload_version(project, file, request.user)
    messages.success(request, f"{file.name} is {version.name} in this project.")
    return redirect(version)


@require_POST
def train(request: Request, pk: int) -> HttpResponse:
    result = open_result(request, pk, Role.MANAGER)
    review = Review(result, whole_number(request.POST, "point", result.own_point))
    return redirect(services.start_training(review, request.user))


@require_POST
def predict(request: Request, pk: int) -> HttpResponse:
    return redirect(services.start_run(*_version_and_dataset(request, pk), request.user))


@require_POST
def test(request: Request, pk: int) -> HttpResponse:
    version, dataset = _version_and_dataset(request, pk)
    match_names = "unrelated_names" not in request.POST
    return redirect(services.start_test(version, dataset, request.user, match_names))


@require_POST
def promote(request: Request, pk: int) -> HttpResponse:
    version, dataset = _version_and_dataset(request, pk)
    defaults.promote(version, dataset, request.user)
    messages.success(request, f"New imports to {dataset} are now scored by {version}.")
    return redirect(version)


@require_POST
def roll_back(request: Request, pk: int) -> HttpResponse:
    promotion = fetch(Promotion, request.user, pk, Role.MANAGER)
    defaults.roll_back(promotion)
    dataset, scorer = promotion.dataset, promotion.previous or "no model"
    messages.success(request, f"New imports to {dataset} are now scored by {scorer}.")
    return redirect("models", dataset.project_id)


@require_POST
def archive(request: Request, pk: int) -> HttpResponse:
    version = fetch(ModelVersion, request.user, pk, Role.MANAGER)
    defaults.set_archived(version, "restore" not in request.POST)
    return redirect(version)


def _version_and_dataset(request: Request, pk: int) -> tuple[ModelVersion, Dataset]:
    version = fetch(ModelVersion, request.user, pk, Role.MANAGER)
    dataset = whole_number(request.POST, "dataset", 0)
    return version, fetch(Dataset, request.user, dataset, Role.MANAGER)


def _file_name(version: ModelVersion) -> str:
    return f"{version.name}.glint".replace(" ", "-")
