import click

from glint.parallel import cores
from workers.commands import start_django


@click.command()
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=cores,
    help="Chunks of work at once, in each of the two lanes.  [default: one per core]",
)
def worker(processes: int) -> None:
    """Run jobs for a portal whose database, broker and data folder this machine shares."""
    start_django(migrate=False)
    from workers.processes import supervise

    supervise(processes, [], lambda: click.echo("The worker is running. Stop it with Ctrl-C."))
