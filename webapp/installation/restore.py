"""Loading a backup into an empty installation."""

import hashlib
import json
import os
import re
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DatabaseError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import StateApps
from django.utils import timezone

from core.errors import GlintError
from webapp import store
from webapp.installation import backup, database
from webapp.jobs.models import ACTIVE, Job, Status

STORED_FILE = re.compile(r"files/(\d{1,18})/([0-9a-f]{64})")
UNFINISHED = "This job had not finished when the backup was made. Start it anew."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


def restore_backup(source: Path) -> list[str]:
    """Returns the files whose contents were already damaged when the backup was made.

    On any error the database stays empty.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = json.loads(archive.read(backup.MANIFEST))
            database.refuse_newer("backup", manifest["format"], backup.FORMAT_VERSION)
            database.refuse_newer(
                "backup's database", manifest["database_format"], database.FORMAT_VERSION
            )
            _require_empty()
            damaged = _load_files(archive)
            _load_tables(archive, manifest["tables"], _migrate_to(manifest["migrations"]))
    except (*DAMAGE, DatabaseError) as error:
        raise GlintError(f"{source} is not a Glint backup, or it is damaged ({error}).") from None
    database.migrate()
    Job.objects.filter(status__in=ACTIVE).update(
        status=Status.FAILED, error=UNFINISHED, finished=timezone.now()
    )
    return damaged


def _require_empty() -> None:
    database.stored_format()
    tables = connection.introspection.table_names()
    for model in backup.kept_models():
        if model._meta.db_table in tables and model._base_manager.exists():
            raise GlintError(
                "This installation already has users or data, and a restore never overwrites. "
                "Point GLINT_DATA_DIR (and DATABASE_URL) at an empty one."
            )


def _migrate_to(migrations: list[list[str]]) -> StateApps:
    """Give the empty database the tables that the backup came from, and return their models."""
    wanted = {(app, name) for app, name in migrations}
    executor = MigrationExecutor(connection)
    if later := executor.loader.applied_migrations.keys() - wanted:
        executor.migrate([(app, None) for app in {app for app, _ in later}])
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    known = wanted & graph.nodes.keys()
    targets = [
        key for key in known if not any(c.key in known for c in graph.node_map[key].children)
    ]
    return executor.migrate(targets).apps


def _load_files(archive: zipfile.ZipFile) -> list[str]:
    damaged = []
    for name in archive.namelist():
        if match := STORED_FILE.fullmatch(name):
            digest, target = hashlib.sha256(), store.path(int(match[1]), match[2])
            with archive.open(name) as member, store.writing(target) as file:
                while block := member.read(2**20):
                    digest.update(block)
                    file.write(block)
            if digest.hexdigest() != match[2]:
                damaged.append(str(target))
    os.sync()
    return damaged


@transaction.atomic
def _load_tables(archive: zipfile.ZipFile, tables: dict[str, list[str]], apps: StateApps) -> None:
    loaded = [apps.get_model(label) for label in tables]
    for model, (label, columns) in zip(loaded, tables.items(), strict=True):
        fields: list[Any] = [model._meta.get_field(column) for column in columns]
        for field in fields:
            if isinstance(field, models.DateField):
                field.auto_now = field.auto_now_add = False  # keep the original times
        with archive.open(f"tables/{label}.jsonl") as lines:
            while rows := [json.loads(line) for line in islice(lines, 2000)]:
                model._base_manager.bulk_create(
                    model(**{f.attname: f.to_python(v) for f, v in zip(fields, row, strict=True)})
                    for row in rows
                )
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), loaded):
            cursor.execute(statement)
