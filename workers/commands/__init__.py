"""Commands that need the database. Each imports Django's parts only after `start_django`,
so that `--help` is quick and touches no data."""

import fcntl


def start_django(migrate: bool = True) -> None:
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import OperationalError

    from core.errors import GlintError

    django.setup()
    if not migrate:
        return
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            call_command("migrate", verbosity=0, skip_checks=True)
        except OperationalError as error:
            raise GlintError(
                f"The database can't be opened: {str(error).splitlines()[0]}"
            ) from None
