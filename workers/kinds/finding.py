"""Give a dataset another object size or camera bit depth, and bring its objects in line."""

from collections import Counter

from django.db.models import QuerySet

from core.duplicates import Fingerprint
from core.errors import GlintError
from core.images import preview, read_image
from webapp.datasets.items import THUMBNAIL_SIDE
from webapp.datasets.models import Dataset, Item, Original, Thumbnail
from webapp.jobs.models import Job
from webapp.registry.services import start_run
from webapp.slides.objects import NO_PREDICTION, save_finding, search_field
from workers.kinds.importing.images import CHUNK_IMAGES
from workers.stage import Payload, Save, Stage, portions, previous_results


def _parts(rows: QuerySet, kind: str) -> list[Payload]:
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    return [{kind: part} for part in portions(ids, CHUNK_IMAGES[kind])]


def plan_fields(job: Job) -> list[Payload]:
    return _parts(job.dataset.originals.all(), "fields")


def plan_thumbnails(job: Job) -> list[Payload]:
    imported = job.dataset.items.filter(original=None)
    return _parts(imported, "objects") if "bit_depth" in job.params else []


def plan_checks(job: Job) -> list[Payload]:
    return plan_fields(job) + plan_thumbnails(job) if "bit_depth" in job.params else []


def check(job: Job, payload: Payload) -> None:
    """A depth that any image contradicts is refused before anything changes."""
    ((kind, ids),) = payload.items()
    rows = Original.objects.all() if kind == "fields" else Item.objects.all()
    for name, sha in rows.filter(pk__in=ids).values_list("name", "file"):
        try:
            read_image(job.dataset.file_path(sha), job.params["bit_depth"])
        except GlintError as error:
            raise GlintError(f"{name}: {error} Nothing was changed.") from None


def change_setting(job: Job, payload: Payload) -> Save:
    def save() -> None:
        Dataset.objects.filter(pk=job.dataset_id).update(**job.params)

    return save


def show_thumbnails(job: Job, payload: Payload) -> Save:
    items, thumbnails = [], []
    for pk, sha in Item.objects.filter(pk__in=payload["objects"]).values_list("pk", "file"):
        image = job.dataset.read_image(sha)
        if image.pixels.itemsize > 1:
            shown, media_type = preview(image, THUMBNAIL_SIDE["objects"])
            thumbnails.append(Thumbnail(item_id=pk, data=shown, media_type=media_type))
            items.append(Item(pk=pk, fingerprint=Fingerprint()(image).tobytes()))

    def save() -> None:
        job.dataset.lock()
        Thumbnail.objects.bulk_update(thumbnails, ["data", "media_type"])
        Item.objects.bulk_update(items, ["fingerprint"])
        Item.objects.filter(pk__in=[item.pk for item in items]).update(**NO_PREDICTION)

    return save


def find(job: Job, payload: Payload) -> Save:
    dataset, findings, skipped = job.dataset, [], []
    for field in Original.objects.filter(pk__in=payload["fields"]):
        try:
            findings.append(search_field(dataset, field, dataset.read_image(field.file)))
        except GlintError as error:
            skipped.append(f"Skipped {field.name}: {error}")

    def save() -> Counter[str]:
        job.log(*skipped)
        return sum((save_finding(dataset, finding) for finding in findings), Counter())

    return save


def finish(job: Job, payload: Payload) -> Save:
    dataset, results = job.dataset, previous_results(job)
    total: Counter[str] = sum(map(Counter, results), Counter())

    def save() -> None:
        if results:
            job.log(
                f"Objects found again: {total['same']:,}. New: {total['new']:,}. Not found, but "
                f"kept as labelled or added: {total['kept']:,}. Removed: {total['removed']:,}."
            )
        if dataset.default_model and dataset.live_items.filter(score=None).exists():
            start_run(dataset.default_model, dataset, job.author)

    return save


STAGES = [
    Stage("Checking the images", check, plan_checks),
    Stage("Changing the setting", change_setting),
    Stage("Redrawing thumbnails", show_thumbnails, plan_thumbnails),
    Stage("Finding objects", find, plan_fields),
    Stage("Finishing", finish),
]
