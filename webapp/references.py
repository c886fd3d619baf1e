"""Which stored files the database points to."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from webapp import store
from webapp.jobs.models import ACTIVE, Job
from webapp.projects.access import Guarded
from webapp.store import StoredFileField


def _holders(project_id: int) -> Iterator[tuple[QuerySet, str]]:
    """The project's rows of each table that points to files, and the column that does."""
    for model in apps.get_models():
        for field in model._meta.get_fields():
            if isinstance(field, StoredFileField):
                assert issubclass(model, Guarded), "A stored file belongs to a project."
                yield model._default_manager.filter(**{model.project_path: project_id}), field.name


def referenced_files(project_id: int) -> set[str]:
    files: set[str] = set()
    for rows, column in _holders(project_id):
        files.update(rows.order_by().values_list(column, flat=True).iterator(10_000))
    return files - {""}


def describe_file(project_id: int, sha: str) -> str:
    """What users know the file as."""
    for rows, column in _holders(project_id):
        if row := rows.filter(**{column: sha}).first():
            return f"{row._meta.verbose_name} {row}"
    return sha


@contextmanager
def files_locked() -> Iterator[None]:
    """Held by a backup, and while files are removed, so that a backup finds all that it lists."""
    with (settings.DATA_DIR / "files.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def remove_unreferenced(project_id: int, purge: Job | None = None) -> int:
    """Delete the project's files that no row points to, and return their bytes.

    A file is stored before its row is saved, so one that is newer than an unfinished job (other
    than `purge`), or than this call, stays.
    """
    with files_locked():
        others = Job.objects.filter(project=project_id, status__in=ACTIVE)
        starts = others.exclude(pk=purge.pk if purge else 0).values_list("created", flat=True)
        limit = min([timezone.now(), *starts]).timestamp()
        kept, freed = referenced_files(project_id), 0
        for file in store.project_folder(project_id).glob("*/*"):
            with suppress(FileNotFoundError):
                if file.name not in kept and (stat := file.stat()).st_mtime < limit:
                    file.unlink()
                    freed += stat.st_size
    return freed
