import click

from core.errors import GlintError
from workers.commands import start_django


@click.command()
@click.option("--tidy", is_flag=True, help="Also delete stored files that nothing refers to.")
def verify(tidy: bool) -> None:
    """Check every stored file against its hash."""
    start_django(migrate=False)
    from webapp.installation.verify import audit
    from webapp.references import remove_unreferenced

    faults = 0
    for project, result in audit():
        click.echo(f"{project}: {result.checked:,} files, {result.unreferenced:,} unreferenced")
        for fault in result.faults:
            click.echo(f"  {fault}")
        if tidy:
            click.echo(f"  freed {remove_unreferenced(project.pk) / 1e6:,.1f} MB")
        faults += len(result.faults)
    if faults:
        raise GlintError(f"Files missing or changed: {faults}. Import them again, or restore.")
    click.echo("Every file matches its hash.")
