import json

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import GlintError
from webapp.datasets.models import Dataset
from webapp.imports import services
from webapp.imports.models import Import
from webapp.projects.access import Role, fetch
from webapp.requests import Request, whole_number
from webapp.responses import csv_download


def imports(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk)
    started = dataset.imports.exclude(job=None).select_related("job", "author")
    page = Paginator(started, 20).get_page(request.GET.get("page"))
    context = {"project": dataset.project, "dataset": dataset, "page": page}
    return render(request, "imports/list.html", context)


@require_POST
def begin(request: Request, pk: int) -> HttpResponse:
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    upload = services.begin(dataset, request.user, request.POST.get("as") == "fields")
    return JsonResponse({"url": upload.get_absolute_url()})


@require_POST
def add_files(request: Request, pk: int) -> HttpResponse:
    """Browsers drop the folders from a file's name, so a JSON list brings the whole names."""
    upload = fetch(Import, request.user, pk, Role.MANAGER)
    try:
        names = map(str, json.loads(request.POST.get("names", "")))
        files = list(zip(names, request.FILES.getlist("files"), strict=True))
    except (ValueError, TypeError):
        raise GlintError("Each file needs a name.") from None
    services.add_files(upload, files)
    return JsonResponse({})


@require_POST
def start(request: Request, pk: int) -> HttpResponse:
    services.start(fetch(Import, request.user, pk, Role.MANAGER))
    return JsonResponse({})


def report(request: Request, pk: int) -> HttpResponse:
    upload = fetch(Import, request.user, pk)
    if request.GET.get("format") == "csv":
        upload.dataset.require_sight(request.user)
        rows = upload.problems.values_list("file", "message")
        return csv_download(f"import-{pk}-problems", ["file", "problem"], rows)
    # Problems name files, with their class folders.
    problems = upload.problems.none() if upload.dataset.blinds(request.user) else upload.problems
    context = {
        "project": upload.dataset.project,
        "dataset": upload.dataset,
        "section": "imports",
        "upload": upload,
        "page": Paginator(problems.all(), 200).get_page(request.GET.get("page")),
        "bit_depths": services.BIT_DEPTHS if services.asks_bit_depth(upload) else (),
    }
    return render(request, "imports/report.html", context)


@require_POST
def bit_depth(request: Request, pk: int) -> HttpResponse:
    upload = fetch(Import, request.user, pk, Role.MANAGER)
    services.answer_bit_depth(upload, whole_number(request.POST, "bit_depth", 0))
    return redirect(upload)
