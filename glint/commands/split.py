from pathlib import Path

import click

from core.errors import GlintError
from glint.commands import common
from glint.model import STARTER, load_model
from glint.panels import split_collection


@click.command()
@common.paths_argument
@click.option(
    "--model",
    default=STARTER,
    show_default=True,
    help="The model file that tells compound figures from single ones.",
)
@common.bit_depth_option
def split(paths: tuple[Path, ...], model: str, bit_depth: int | None) -> None:
    """Print a box for each panel of figures, as CSV. A figure judged single gives one box."""
    loaded = load_model(model)
    if loaded.kind != "figures":
        raise GlintError(f"{model} is a model for {loaded.kind}; splitting needs one for figures.")
    collection = common.collect(paths, "figures", bit_depth)
    common.warn_if_synthetic(loaded.card)
    common.warn_about_tables(collection)
    if panels := split_collection(collection, loaded.method):
        common.print_rows([{"file": name, **panel._asdict()} for name, panel in panels])
    collection.raise_problems()
