import os
import socket

import click

from core.errors import GlintError
from glint.parallel import cores
from workers.commands import start_django

EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--demo", is_flag=True, help="Add a project with synthetic data, if there is none.")
@click.option("--open", "open_browser", is_flag=True, help="Open the portal in a browser.")
@click.option(
    "--workers",
    type=click.IntRange(0, 256),
    default=cores,
    help="Worker processes; 0 leaves all jobs to `glint worker`.  [default: one per core]",
)
def serve(host: str, port: int, demo: bool, open_browser: bool, workers: int) -> None:
    """Run the site and its workers."""
    listener = _listen(host, port)
    shown = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    if not os.environ.get("GLINT_PUBLIC_URL"):
        os.environ.setdefault("GLINT_ALLOWED_HOSTS", "*" if host in EVERY_ADDRESS else shown)
    start_django()
    from django.conf import settings

    from webapp.accounts.setup import setup_path
    from workers.demo import add_demo
    from workers.processes import supervise
    from workers.web import WebServer

    address = settings.PUBLIC_URL or f"http://{shown}:{listener.getsockname()[1]}"
    # Before the site answers, so that its first visitor finds the demo and the printed link.
    if demo:
        add_demo()
    setup = setup_path()
    click.echo(f"Glint is at {address}  (data: {settings.DATA_DIR}; stop with Ctrl-C)")
    if setup:
        click.echo(f"Create the administrator with this one-time link: {address}{setup}")

    def ready() -> None:
        if open_browser:
            click.launch(address + (setup or "/"))

    supervise(workers, [lambda: WebServer(listener).run()], ready)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise GlintError(f"Can't listen on {host}:{port}. {reason}. See --host, --port.") from None
