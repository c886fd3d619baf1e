"""Deleting for good what has been archived. Every step is safe to repeat."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from core.errors import GlintError
from webapp import store
from webapp.batches import batches
from webapp.datasets.models import CachedFeatures, Dataset, Item, Original
from webapp.jobs import services as jobs
from webapp.jobs.models import ACTIVE, Job
from webapp.references import referenced_files, remove_unreferenced
from webapp.registry.models import ModelVersion

DATASET_JOB, ITEMS_JOB = "purge_dataset", "purge_items"
# Rows per transaction: short enough that nobody's labelling waits for it.
BATCH = 1000


def archived_items(dataset: Dataset) -> QuerySet[Item]:
    return Item.objects.filter(dataset=dataset, archived=True)


def other_active_jobs(dataset: Dataset) -> QuerySet[Job]:
    return dataset.jobs.filter(status__in=ACTIVE).exclude(kind__in=[DATASET_JOB, ITEMS_JOB])


def purge_has_begun(dataset: Dataset) -> bool:
    """A purge that was cancelled in its first stage has deleted nothing."""
    return dataset.jobs.filter(Q(status__in=ACTIVE) | Q(stage__gt=0), kind=DATASET_JOB).exists()


def require_archived(dataset: Dataset) -> None:
    """Call it in a transaction, which a restore then has to wait for."""
    dataset.lock()
    if not Dataset.objects.filter(pk=dataset.pk, archived=True).exists():
        raise GlintError("Only an archived dataset can be purged. Archive it first.")


@transaction.atomic
def start_dataset_purge(dataset: Dataset, author: User | None) -> Job:
    require_archived(dataset)
    return jobs.submit(DATASET_JOB, f"Purge {dataset}", dataset, author, {})[0]


@transaction.atomic
def start_item_purge(dataset: Dataset, count: int, author: User | None) -> Job:
    """`count` is the number of archived items that the author was shown."""
    require_count(archived_items(dataset).count(), count)
    if running := other_active_jobs(dataset).first():
        raise GlintError(f"“{running}” may be using these items. Let it finish, or cancel it.")
    title = f"Purge archived {dataset.kind} of {dataset}"
    job, _ = jobs.submit(ITEMS_JOB, title, dataset, author, {"count": count})
    jobs.show_result_at(job, reverse("dataset-overview", args=[dataset.pk]))
    return job


def require_count(archived: int, confirmed: int) -> None:
    if not archived:
        raise GlintError("This dataset has no archived items, so there is nothing to purge.")
    if archived != confirmed:
        raise GlintError("Items were archived or restored meanwhile. Start the purge anew.")


def delete_archived(dataset: Dataset, ids: Sequence[int]) -> None:
    """Call it in a transaction. An item that was restored meanwhile stays."""
    dataset.lock()
    items = Item.objects.filter(pk__in=ids, archived=True)
    owners = {pk for row in items.values_list("group", "original__group") for pk in row if pk}
    items.delete()
    if dataset.kind == Dataset.Kind.FIGURES:
        _delete_files_of_emptied(owners)


def _delete_files_of_emptied(articles: set[int]) -> None:
    """By article: a PDF that came with XML shows the figures, though none was taken from it."""
    # A table may have put a figure in another group than the article that it was taken from.
    for link in ("group", "original__group"):
        left = Item.objects.filter(**{f"{link}__in": articles})
        articles = articles - set(left.values_list(link, flat=True))
    Original.objects.filter(group__in=articles).delete()


def delete_items(dataset: Dataset, ids: Sequence[int]) -> None:
    """Call it in a transaction."""
    dataset.lock()
    items = Item.objects.filter(pk__in=ids)
    labels = items.filter(archived=False).values_list("label").annotate(models.Count("pk"))
    dataset.adjust_counts({label: -number for label, number in labels})
    items.delete()


def empty_dataset(purge: Job) -> None:
    """Delete all that belongs to the dataset but the purge's own job, whichever app keeps it."""
    dataset = purge.dataset
    others = dataset.jobs.exclude(pk=purge.pk)
    for job in others:
        store.remove_scratch(job.scratch_name)
    for upload in dataset.imports.all():
        store.remove_scratch(upload.scratch_name)
    ModelVersion.objects.filter(job__in=others, file="").delete()
    for link in Dataset._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE:
            rows = link.field.model._default_manager.filter(**{link.field.name: dataset})
            _delete_in_batches(others if rows.model is Job else rows)


def free_space(purge: Job) -> int:
    """Remove the files and cached features that nothing uses now. Returns the files' bytes."""
    in_use = referenced_files(purge.project_id)
    cached = CachedFeatures.objects.filter(project=purge.project_id).values_list("pk", "image")
    stale = [pk for pk, image in cached.iterator(10_000) if image not in in_use]
    for batch in batches(stale, BATCH):
        CachedFeatures.objects.filter(pk__in=batch).delete()
    return remove_unreferenced(purge.project_id, purge)


def _delete_in_batches(rows: QuerySet) -> None:
    for batch in batches(list(rows.order_by().values_list("pk", flat=True)), BATCH):
        with transaction.atomic():
            rows.model._default_manager.filter(pk__in=batch).delete()
