from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from core.errors import GlintError
from core.settings import Settings
from detection.find_boxes import checked_size
from detection.slide_table import SlideRow
from webapp.datasets.models import Dataset, Group
from webapp.jobs import services as jobs
from webapp.jobs.models import ACTIVE, Job, Lane
from webapp.registry.models import ModelVersion
from webapp.registry.services import check_usable
from webapp.slides.forms import SlideForm
from webapp.slides.models import Report
from webapp.slides.naming import slide_key


def edit_slide(slide: Group, changes: Mapping[str, Any]) -> None:
    """Change the named columns of the slide table, and no others."""
    form = SlideForm(changes, instance=slide)
    with transaction.atomic():
        slide.dataset.lock()
        if not form.is_valid():
            column, errors = next(iter(form.errors.items()))
            raise GlintError(f"{form[column].label}: {errors[0]}")
        slide.save(update_fields=list(form.fields))


@transaction.atomic
def describe_slides(dataset: Dataset, rows: Sequence[SlideRow]) -> list[str]:
    """Apply a slide table, where an empty cell changes nothing. Returns what was refused."""
    dataset.lock()
    exact = {slide.name: slide for slide in dataset.groups.all()}
    slides = {slide_key(name): slide for name, slide in exact.items()}
    refusals = []
    for row in rows:
        key = slide_key(row.name)
        slide = exact.get(row.name) or slides.get(key) or Group(dataset=dataset)
        values = {column: value for column, value in row._asdict().items() if value}
        form = SlideForm(values | {"name": slide.name or row.name}, instance=slide)
        if form.is_valid():
            slides[key] = form.save()
        else:
            column, errors = next(iter(form.errors.items()))
            refusals.append(f"Slide {row.name[:80]!r}, {column}: {errors[0]}")
    return refusals


def find_again(dataset: Dataset, object_size: int, author: User | None) -> Job:
    params = {"object_size": checked_size(object_size)}
    return _rework(dataset, f"Find objects of {object_size} pixels", author, params)


def correct_bit_depth(dataset: Dataset, bit_depth: int, author: User | None) -> Job:
    if not 8 <= bit_depth <= 16:
        raise GlintError(f"The camera's bit depth must be from 8 to 16, not {bit_depth}.")
    return _rework(dataset, f"Read as {bit_depth}-bit images", author, {"bit_depth": bit_depth})


@transaction.atomic
def _rework(dataset: Dataset, title: str, author: User | None, params: dict[str, int]) -> Job:
    if dataset.archived:
        raise GlintError("This dataset is archived. Restore it before changing it.")
    job, _ = jobs.submit("finding", f"{title} in {dataset}", dataset, author, params)
    if busy := dataset.jobs.filter(status__in=ACTIVE).exclude(pk=job.pk).first():
        raise GlintError(f"“{busy}” is using these objects. Wait for it, or cancel it.")
    jobs.show_result_at(job, reverse("imaging", args=[dataset.pk]))
    return job


@transaction.atomic
def start_report(
    version: ModelVersion, dataset: Dataset, settings: Settings, author: User | None
) -> Report:
    """`settings` are SlideSettings."""
    check_usable(version, dataset)
    if not dataset.groups.exists():
        raise GlintError(f"{dataset} has no slides. Import a folder of fields per slide.")
    request = {"version": version.pk, "settings": settings.model_dump()}
    title = f"Slide results of {version.name} on {dataset}"
    job, new = jobs.submit("slide_results", title, dataset, author, request, Lane.LONG)
    if new:
        report = Report.objects.create(
            dataset=dataset,
            version=version,
            model_name=version.name,
            job=job,
            settings=settings.model_dump(),
            synthetic=version.synthetic,
            **_sensitivity(version),
        )
        jobs.show_result_at(job, report.get_absolute_url())
    return job.slide_report


def _sensitivity(version: ModelVersion) -> dict[str, Any]:
    card = version.card
    try:
        measured = "held_out" in card
        desired = [version.settings["sensitivity"]] * 3
        value, low, high = map(float, card["held_out"]["sensitivity"] if measured else desired)
        positives = int(card["positives"])
    except (LookupError, TypeError, ValueError, OverflowError):
        raise GlintError(f"The card of {version} doesn't give its sensitivity.") from None
    if not (0 < value <= 1 and 0 < positives < 2**31):
        raise GlintError("A slide result needs a model that finds some of the labelled hemozoin.")
    if value < 1 and low < high:
        # Objects of one slide are alike, so they are worth fewer than their number. The interval,
        # which resamples whole slides, tells how many.
        worth = value * (1 - value) / ((high - low) / (2 * 1.96)) ** 2
        positives = max(1, round(min(positives, worth)))
    return {"sensitivity": value, "positives": positives, "measured": measured}
