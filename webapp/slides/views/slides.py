"""The slide table, one slide, and how a dataset was imaged."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from detection import find_boxes
from webapp.datasets.items import data_url
from webapp.datasets.models import Dataset, Group, Item, Original
from webapp.imports.services import BIT_DEPTHS
from webapp.jobs.models import Status
from webapp.projects.access import Role, fetch
from webapp.requests import Request, whole_number
from webapp.responses import csv_download
from webapp.slides import services
from webapp.slides.forms import COLUMNS
from webapp.slides.models import FieldPreview
from webapp.slides.views import dark_field, field_name, page

SLIDES_PER_PAGE = 50
FIELDS_PER_PAGE = 24


def table(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch(Dataset, request.user, pk))
    if request.GET.get("format") == "csv":
        dataset.require_sight(request.user)
        return csv_download("slides", ["slide", *COLUMNS[1:]], dataset.groups.values_list(*COLUMNS))
    shown = Paginator(dataset.groups.all(), SLIDES_PER_PAGE).get_page(request.GET.get("page"))
    ids = [slide.pk for slide in shown]
    fields = dict(Original.objects.filter(group__in=ids).values_list("group").annotate(Count("pk")))
    report = dataset.slide_reports.filter(job__status=Status.DONE).first()
    results = (
        dict(report.verdicts.filter(slide__in=ids).values_list("slide", "row")) if report else {}
    )
    rows = [(slide, fields.get(slide.pk, 0), results.get(slide.pk)) for slide in shown]
    return page(request, "table", dataset, page=shown, rows=rows, report=report)


@require_POST
def edit(request: Request, pk: int) -> HttpResponse:
    slide = fetch(Group, request.user, pk, Role.MANAGER)
    dark_field(slide.dataset)
    services.edit_slide(slide, request.POST)
    return JsonResponse({})


def slide(request: Request, pk: int) -> HttpResponse:
    slide = fetch(Group, request.user, pk)
    dataset = dark_field(slide.dataset)
    paginator = Paginator(slide.originals.order_by("name", "pk"), FIELDS_PER_PAGE)
    shown = paginator.get_page(request.GET.get("page"))
    ids = [field.pk for field in shown]
    objects = dict(
        Item.objects.filter(original__in=ids)
        .values_list("original")
        .annotate(live=Count("pk", filter=Q(archived=False)))
    )
    pictures = {
        p.pk: data_url(bytes(p.data), p.media_type) for p in FieldPreview.objects.filter(pk__in=ids)
    }
    fields = []
    for field in shown:
        field.dataset = dataset
        name = field_name(request, field).rpartition("/")[2]
        fields.append((field.pk, name, pictures.get(field.pk), objects.get(field.pk, 0)))
    context = {"slide": slide, "page": shown, "fields": fields}
    if not dataset.blinds(request.user):
        context["verdict"] = slide.verdicts.select_related("report").last()
    return page(request, "slide", dataset, **context)


def imaging(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch(Dataset, request.user, pk))
    return page(
        request,
        "imaging",
        dataset,
        job=dataset.jobs.filter(kind="finding").first(),
        object_size=find_boxes.checked_size(dataset.object_size),
        sizes=(find_boxes.MIN_OBJECT_SIZE, find_boxes.MAX_OBJECT_SIZE),
        bit_depths=sorted({*BIT_DEPTHS, dataset.bit_depth or BIT_DEPTHS[0]}),
    )


@require_POST
def find_again(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch(Dataset, request.user, pk, Role.MANAGER))
    job = services.find_again(dataset, whole_number(request.POST, "object_size", 0), request.user)
    return redirect(job.result_url)


@require_POST
def bit_depth(request: Request, pk: int) -> HttpResponse:
    dataset = dark_field(fetch(Dataset, request.user, pk, Role.MANAGER))
    depth = whole_number(request.POST, "bit_depth", 0)
    return redirect(services.correct_bit_depth(dataset, depth, request.user).result_url)
