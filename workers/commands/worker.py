import socket

import click

from core.errors import GlintError
from glint.parallel import cores
from workers.commands import start_django


@click.command()
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=cores,
    help="Chunks of work at once, in each of the two lanes.  [default: one per core]",
)
@click.option("--check", is_flag=True, help="Only tell whether a worker on this machine is alive.")
def worker(processes: int, check: bool) -> None:
    """Run jobs for a portal whose database, broker and data folder this machine shares."""
    start_django(migrate=False)
    from webapp.jobs.models import Worker
    from workers.processes import supervise

    if not check:
        supervise(processes, [], lambda: click.echo("The worker is running. Stop it with Ctrl-C."))
    elif not Worker.alive().filter(name__startswith=f"{socket.gethostname()} (").exists():
        raise GlintError("No worker on this machine is alive.")
