"""Opening the database: its format, and migrations."""

import fcntl

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from core.errors import GlintError
from webapp.installation.models import DatabaseFormat

# Raise it in each release that adds a migration, and add a sample (tools/format_samples.py).
FORMAT_VERSION = 1


def refuse_newer(what: str, found: int, known: int) -> None:
    if found > known:
        raise GlintError(
            f"This {what} has format {found}, and this Glint reads up to format {known}. "
            "Upgrade Glint."
        )


def stored_format() -> int | None:
    """None for a database that Glint has not set up. Refuses a newer format."""
    try:
        if DatabaseFormat._meta.db_table not in connection.introspection.table_names():
            return None
    except OperationalError as error:
        raise GlintError(f"The database can't be opened: {str(error).splitlines()[0]}") from None
    found = DatabaseFormat.objects.values_list("version", flat=True).first()
    refuse_newer("database", found or 0, FORMAT_VERSION)
    return found


def migrate() -> None:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stored_format() != FORMAT_VERSION or _has_pending_migrations():
            call_command("migrate", verbosity=0, skip_checks=True)
            DatabaseFormat.objects.update_or_create(pk=1, defaults={"version": FORMAT_VERSION})


def require_current() -> None:
    """For commands that must not change the tables under a running portal."""
    if stored_format() is None:
        raise GlintError(
            f"There is no Glint database yet (data folder: {settings.DATA_DIR}). Check "
            "GLINT_DATA_DIR and DATABASE_URL, or run `glint serve` first."
        )
    if _has_pending_migrations():
        raise GlintError("The database is of an older Glint. Run `glint serve` to upgrade it.")


def _has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
