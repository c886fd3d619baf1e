from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render

from webapp import responses
from webapp.datasets.models import Dataset
from webapp.exports import services
from webapp.exports.formats import formats_for
from webapp.exports.models import Export
from webapp.projects.access import fetch_in_sight
from webapp.requests import Request


def exports(request: Request, pk: int) -> HttpResponse:
    """Exporting is reading, so viewers may do it."""
    dataset = fetch_in_sight(Dataset, request.user, pk)
    if request.method == "POST":
        services.start_export(dataset, request.POST.get("format", ""), request.user)
        return redirect("exports", pk)
    rows = dataset.exports.select_related("job__author", "job__project").order_by("pk")
    jobs = {export.format: export.job for export in rows}
    ready = {export.format: export for export in rows if export.file}
    formats = [
        (key, format, jobs.get(key), ready.get(key)) for key, format in formats_for(dataset).items()
    ]
    context = {"project": dataset.project, "dataset": dataset, "formats": formats}
    return render(request, "exports/list.html", context)


def export_file(request: Request, pk: int) -> FileResponse:
    export = fetch_in_sight(Export, request.user, pk)
    if not export.file:
        raise Http404
    return responses.download(export.dataset.file_path(export.file), export.file_name)
