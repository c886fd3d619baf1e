import click

from core.settings import Settings
from glint.evaluation import Protocol
from glint.methods import METHODS, method_type


@click.command()
def methods() -> None:
    """List the methods, and the settings that --set takes."""
    for name, listed in METHODS.items():
        _print(f"{name} ({listed.kind}): {listed.description}", method_type(name).settings_type)
    _print("Every evaluation", Protocol)


def _print(heading: str, settings: type[Settings]) -> None:
    page = click.HelpFormatter(width=100)
    fields = settings.model_fields.items()
    with page.section(heading):
        page.write_dl(
            [(f"{name}={f.default}", f"{f.title}. {f.description}") for name, f in fields]
        )
    click.echo(page.getvalue())
