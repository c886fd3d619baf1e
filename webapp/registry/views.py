from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL
from webapp import responses
from webapp.datasets.items import cards
from webapp.datasets.models import Dataset
from webapp.experiments.models import Result
from webapp.experiments.review import Review
from webapp.projects.access import Role, fetch
from webapp.projects.models import Project
from webapp.registry import services
from webapp.registry.models import ModelVersion, Run
from webapp.requests import Request, whole_number

PAGE_SIZE = 100


def versions(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk)
    rows = project.model_versions.filter(archived=False).select_related("job", "author")
    return render(request, "registry/list.html", {"project": project, "versions": rows})


def version(request: Request, pk: int) -> HttpResponse:
    version = fetch(ModelVersion, request.user, pk)
    context = {
        "project": version.project,
        "section": "models",
        "version": version,
        "datasets": version.project.datasets.filter(kind=version.kind, archived=False),
        "runs": version.runs.select_related("dataset", "job")[:50],
    }
    return render(request, "registry/detail.html", context)


def version_file(request: Request, pk: int) -> FileResponse:
    version = fetch(ModelVersion, request.user, pk)
    return responses.download(version.path, f"{version}.glint".replace(" ", "-"))


@require_POST
def train(request: Request, pk: int) -> HttpResponse:
    result = fetch(Result, request.user, pk, Role.MANAGER)
    review = Review(result, whole_number(request.POST, "point", result.own_point))
    return redirect(services.start_training(review, request.user))


@require_POST
def predict(request: Request, pk: int) -> HttpResponse:
    version = fetch(ModelVersion, request.user, pk, Role.MANAGER)
    dataset = fetch(Dataset, request.user, whole_number(request.POST, "dataset", 0), Role.MANAGER)
    return redirect(services.start_run(version, dataset, request.user))


def run(request: Request, pk: int) -> HttpResponse:
    """The surest predictions of one label first."""
    run = fetch(Run, request.user, pk)
    labels = POSITIVE_LABEL[run.dataset.kind], NEGATIVE_LABEL[run.dataset.kind]
    negative = request.GET.get("label") == labels[1]
    label, order = (labels[1], ("score", "item")) if negative else (labels[0], ("-score", "-item"))
    paginator = Paginator(run.predictions.filter(label=label).order_by(*order), PAGE_SIZE)
    paginator.count = run.counts.get(label, 0)
    page = paginator.get_page(request.GET.get("page"))
    by_item = {prediction.item_id: prediction for prediction in page}
    context = {
        "project": run.dataset.project,
        "dataset": run.dataset,
        "run": run,
        "label": label,
        "counts": {name: run.counts.get(name, 0) for name in labels},
        "page": page,
        "cards": [
            card._replace(
                predicted=label, score=by_item[card.id].score, flags=by_item[card.id].flags
            )
            for card in cards(run.dataset, list(by_item))
        ],
    }
    return render(request, "registry/run.html", context)


def run_csv(request: Request, pk: int) -> HttpResponse:
    run = fetch(Run, request.user, pk)
    extra = list(run.predictions.values_list("details", flat=True).first() or {})
    rows = run.predictions.order_by("item").values_list(
        "item__name", "label", "score", "flags", "details"
    )
    return responses.csv_download(
        f"predictions-{run.pk}",
        ["file", "label", "score", "flags", *extra],
        ([*row[:-1], *map(row[-1].get, extra)] for row in rows.iterator(5000)),
    )
