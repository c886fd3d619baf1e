from pathlib import Path

import click

from core.errors import GlintError


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Load a backup FILE into an empty installation, on either database."""
    import django

    django.setup()
    from webapp.installation.restore import restore_backup

    damaged = restore_backup(file)
    click.echo(f"Restored {file}.")
    if damaged:
        raise GlintError(f"{len(damaged)} files were damaged already. `glint verify` names them.")
