"""Commands that need the database. Each imports Django's parts only after `start_django`,
so that `--help` is quick and touches no data."""


def start_django(migrate: bool = True) -> None:
    """Bring the database up to date or, without `migrate`, insist that it is."""
    import django

    django.setup()
    from webapp.installation import database

    if migrate:
        database.migrate()
    else:
        database.require_current()
