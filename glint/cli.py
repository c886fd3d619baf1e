"""The `glint` command. Each subcommand loads only when it is called."""

import atexit
import gc
import os
import sys
from io import TextIOWrapper
from pkgutil import resolve_name
from typing import cast

import click

from core.errors import GlintError
from glint.parallel import limit_threads

ANALYSES = ("train", "evaluate", "predict", "features", "find", "split", "extract", "methods")
PORTAL = ("serve", "ingest", "worker", "backup", "restore", "verify", "manage")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*PORTAL, *ANALYSES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in ANALYSES:
            return resolve_name(f"glint.commands.{cmd_name}:{cmd_name}")
        if cmd_name in PORTAL:
            return resolve_name(f"workers.commands.{cmd_name}:{cmd_name}")
        return None


@click.group(cls=Commands)
@click.version_option(package_name="glintlab")
def glint() -> None:
    """Hemozoin detection and compound figures: the portal, and its analyses on plain files."""


def main() -> None:
    limit_threads()
    # Collecting garbage among the libraries as they load and unload is a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        sys.exit(glint(prog_name="glint", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        sys.exit(f"glint: {error.format_message()}")
    except (GlintError, OSError) as error:
        sys.exit(f"glint: {error}")
    except click.Abort:
        sys.exit(130)
