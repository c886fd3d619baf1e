"""A backup is a ZIP: manifest.json, a JSON-lines file per table, and the stored files.

It names the migrations that its tables had, so a later Glint can rebuild just those tables on
either database, fill them, and migrate on from there.
"""

import base64
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from core.errors import GlintError
from webapp import store
from webapp.installation import database
from webapp.projects.models import Project
from webapp.references import files_locked, referenced_files

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# What can be computed again, or means something only to the running installation.
LEFT_OUT = {"datasets.cachedfeatures", "jobs.chunk", "jobs.worker", "installation.databaseformat"}


def kept_models() -> list[type[models.Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label_lower == "auth.user"
        or (model.__module__.startswith("webapp.") and model._meta.label_lower not in LEFT_OUT)
    ]


def write_backup(target: Path) -> list[str]:
    """Returns the stored files that are missing from this installation, and so from the backup."""
    if target.exists():
        raise GlintError(f"{target} exists. Choose another name, so that no backup is lost.")
    with files_locked(), store.writing(target) as file:
        os.fchmod(file.fileno(), 0o600)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with _one_moment():
                manifest = {
                    "format": FORMAT_VERSION,
                    "database_format": database.FORMAT_VERSION,
                    "created": timezone.now().isoformat(),
                    "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
                    "tables": {m._meta.label_lower: _dump(m, archive) for m in kept_models()},
                }
                projects = Project.objects.values_list("pk", flat=True)
                files = [(pk, sha) for pk in projects for sha in sorted(referenced_files(pk))]
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
            missing = []
            for pk, sha in files:
                try:
                    archive.write(store.path(pk, sha), f"files/{pk}/{sha}", zipfile.ZIP_STORED)
                except FileNotFoundError:
                    missing.append(str(store.path(pk, sha)))
        file.flush()
        os.fsync(file.fileno())
    return missing


@contextmanager
def _one_moment() -> Iterator[None]:
    """Read the database as it is now, while others go on writing."""
    transaction.set_autocommit(False)
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            else:
                cursor.execute("BEGIN DEFERRED")
        yield
    finally:
        transaction.rollback()
        transaction.set_autocommit(True)


def _dump(model: type[models.Model], archive: zipfile.ZipFile) -> list[str]:
    """Write the table's rows, and return its columns."""
    columns = [field.attname for field in model._meta.concrete_fields]
    encoder = json.JSONEncoder(default=_as_text)
    with archive.open(f"tables/{model._meta.label_lower}.jsonl", "w", force_zip64=True) as file:
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(2000):
            file.write(f"{encoder.encode(row)}\n".encode())
    return columns


def _as_text(value: Any) -> str:
    """In the forms that each field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
