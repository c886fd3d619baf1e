from collections.abc import Iterable
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from core.errors import GlintError
from webapp.datasets.models import Dataset
from webapp.exports.formats import formats_for
from webapp.exports.models import Export
from webapp.jobs import services as jobs
from webapp.references import files_locked


@transaction.atomic
def start_export(dataset: Dataset, format: str, author: User | None) -> Export:
    formats = formats_for(dataset)
    if format not in formats:
        raise GlintError(f"Choose one of these formats: {', '.join(formats)}.")
    title = f"Export {dataset}: {formats[format].title}"
    job, new = jobs.submit("export", title, dataset, author, {"format": format})
    if new:
        dataset.exports.create(job=job, format=format)
        jobs.show_result_at(job, reverse("exports", args=[dataset.pk]))
    return job.export


def publish(export: Export, file: str, size: int) -> None:
    """It replaces the earlier file of its format, so that exports can't fill the disk."""
    earlier = export.dataset.exports.filter(format=export.format).exclude(file="")
    replaced = set(earlier.values_list("file", flat=True))
    earlier.delete()
    export.file, export.size = file, size
    export.save()
    transaction.on_commit(partial(_remove_files, export.dataset, replaced), robust=True)


def _remove_files(dataset: Dataset, files: Iterable[str]) -> None:
    for file in files:
        if not Export.objects.filter(dataset__project=dataset.project_id, file=file).exists():
            with files_locked():
                dataset.file_path(file).unlink(missing_ok=True)
