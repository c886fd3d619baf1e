"""Slide results: starting them, their table, CSV and printable report."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect

from core.errors import GlintError
from detection.slide_result import STATEMENTS, SYNTHETIC_STATEMENT, SlideSettings
from webapp.datasets.models import Dataset
from webapp.jobs.models import Status
from webapp.projects.access import Role, fetch, fetch_in_sight
from webapp.registry.models import ModelVersion
from webapp.requests import Request, posted, whole_number
from webapp.responses import csv_download
from webapp.settings_form import SettingsForm
from webapp.slides import services
from webapp.slides.models import Report
from webapp.slides.views import dark_field, page

SECTION = "slide-reports"
SYNTHETIC_SLIDES = "These slides are synthetic."
FIRST_COLUMNS = ("slide", "patient", "known_status", "result", "reasons", "flags")


def reports(request: Request, pk: int) -> HttpResponse:
    role = Role.MANAGER if request.method == "POST" else Role.VIEWER
    dataset = dark_field(fetch_in_sight(Dataset, request.user, pk, role))
    earlier = dataset.slide_reports.select_related("job")
    latest = earlier.first()
    form = SettingsForm(SlideSettings, posted(request), initial=latest and latest.settings)
    if form.is_valid():
        version = fetch(ModelVersion, request.user, whole_number(request.POST, "version", 0))
        return redirect(services.start_report(version, dataset, form.settings, request.user))
    versions = dataset.project.model_versions.filter(kind=dataset.kind, archived=False)
    chosen = request.POST.get("version") or dataset.default_model_id
    return page(
        request,
        "reports",
        dataset,
        section=SECTION,
        form=form,
        versions=versions.exclude(file=""),
        chosen=str(chosen),
        has_slides=dataset.groups.exists(),
        negatives=dataset.groups.filter(status="negative").count(),
        page=Paginator(earlier, 20).get_page(request.GET.get("page")),
    )


def open_report(request: Request, pk: int, done: bool = True) -> Report:
    report = fetch_in_sight(Report, request.user, pk)
    if done and report.job.status != Status.DONE:
        raise GlintError("These slide results are not finished.")
    return report


def statements(report: Report) -> list[str]:
    synthetic = [SYNTHETIC_STATEMENT] * report.synthetic
    return [*synthetic, *[SYNTHETIC_SLIDES] * report.dataset.synthetic, *STATEMENTS]


def report(request: Request, pk: int) -> HttpResponse:
    report = open_report(request, pk, done=False)
    shown = Paginator(report.verdicts.all(), 100).get_page(request.GET.get("page"))
    context = {"report": report, "statements": statements(report), "page": shown}
    return page(request, "report", report.dataset, section=SECTION, **context)


def printable(request: Request, pk: int) -> HttpResponse:
    """All slides, or with ?slide= one alone."""
    report = open_report(request, pk)
    verdicts = report.verdicts.all()
    if slide := whole_number(request.GET, "slide", 0):
        verdicts = verdicts.filter(slide=slide)
    context = {"report": report, "statements": statements(report), "verdicts": verdicts}
    return page(request, "printable", report.dataset, section=SECTION, **context)


def table(request: Request, pk: int) -> HttpResponse:
    report = open_report(request, pk)
    shared = {"model": report.model_name, "statements": " ".join(statements(report))}
    rows = [row | shared for row in report.verdicts.values_list("row", flat=True)]
    # Sorted, as PostgreSQL keeps no order in JSON.
    header = [*FIRST_COLUMNS, *sorted(rows[0].keys() - {*FIRST_COLUMNS, *shared}), *shared]
    return csv_download(f"slide-results-{pk}", header, (map(row.get, header) for row in rows))
