from pathlib import Path

import click

from core.errors import GlintError
from workers.commands import start_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all users, data and models to one FILE. The portal may be running."""
    start_django(migrate=False)
    from webapp.installation.backup import write_backup

    missing = write_backup(file)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")
    if missing:
        raise GlintError(f"{len(missing)} stored files were missing. `glint verify` names them.")
