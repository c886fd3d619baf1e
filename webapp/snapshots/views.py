from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.errors import GlintError
from core.labels import UNSURE
from webapp.datasets.items import cards
from webapp.datasets.models import Dataset
from webapp.jobs.services import unfinished
from webapp.projects.access import Role, fetch_in_sight
from webapp.requests import Request, posted, whole_number
from webapp.snapshots import duplicates, services
from webapp.snapshots.changes import compare
from webapp.snapshots.models import DuplicateSearch


class SnapshotForm(forms.Form):
    name = forms.CharField(label="Name of a new snapshot", max_length=100)


def snapshots(request: Request, pk: int) -> HttpResponse:
    dataset = _dataset(request, pk)
    form = SnapshotForm(posted(request))
    if form.is_valid():
        try:
            services.start_snapshot(dataset, form.cleaned_data["name"], request.user)
            return redirect("snapshots", pk)
        except GlintError as error:
            form.add_error("name", str(error))
    rows = list(dataset.snapshots.select_related("author"))
    labels = [label for label in dataset.labels if label != UNSURE]
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "form": form,
        "job": unfinished(dataset, services.JOB_KIND),
        "labels": labels,
        "rows": [(row, [row.counts.get(label, 0) for label in labels]) for row in rows],
    }
    return render(request, "snapshots/list.html", context)


def changes(request: Request, pk: int) -> HttpResponse:
    dataset = _dataset(request, pk)
    old, new = (
        get_object_or_404(dataset.snapshots, pk=whole_number(request.GET, name, 0))
        for name in ("old", "new")
    )
    found = compare(old, new)
    counts = {kind: len(places) for kind, places in found.kinds.items()}
    kind = request.GET.get("show", "")
    if kind not in counts:
        kind = next((kind for kind in counts if counts[kind]), "relabelled")
    page = Paginator(range(counts[kind]), 100).get_page(request.GET.get("page"))
    notes = {int(found.ids[at]): found.describe(at) for at in found.kinds[kind][list(page)]}
    shown = [card._replace(note=notes[card.id]) for card in cards(dataset, list(notes))]
    context = {
        "project": dataset.project,
        "dataset": dataset,
        "section": "snapshots",
        "old": old,
        "new": new,
        "changes": found,
        "counts": counts,
        "kind": kind,
        "page": page,
        "cards": shown,
        "purged": len(notes) - len(shown),
    }
    return render(request, "snapshots/changes.html", context)


def duplicate_sets(request: Request, pk: int) -> HttpResponse:
    dataset = _dataset(request, pk)
    if request.method == "POST":
        duplicates.start_search(dataset, request.user)
        return redirect("duplicates", pk)
    context: dict = {
        "project": dataset.project,
        "dataset": dataset,
        "job": unfinished(dataset, duplicates.JOB_KIND),
    }
    if found := DuplicateSearch.objects.filter(dataset=dataset).select_related("dataset").first():
        page = Paginator(range(found.sets), 20).get_page(request.GET.get("page"))
        context |= {"found": found, "page": page, "sets": duplicates.read_sets(found, list(page))}
    return render(request, "snapshots/duplicates.html", context)


def _dataset(request: Request, pk: int) -> Dataset:
    """These pages show labels to any member, and start jobs for managers."""
    role = Role.MANAGER if request.method == "POST" else Role.VIEWER
    return fetch_in_sight(Dataset, request.user, pk, role)
