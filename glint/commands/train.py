from pathlib import Path

import click

from core.errors import GlintError
from glint import study
from glint.commands import common
from glint.evaluation import Row
from glint.methods import kind_of


@click.command()
@click.argument("method")
@common.folder_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model file to write.",
)
@common.set_option
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@common.bit_depth_option
def train(
    method: str, folder: Path, output: Path, settings: dict, seed: int, bit_depth: int | None
) -> None:
    """Train METHOD on a labelled FOLDER."""
    if not output.parent.is_dir():
        raise GlintError(f"There is no folder {output.parent} to write the model to.")
    collection = common.collect([folder], kind_of(method), bit_depth)
    model = study.train(Row(method, settings), collection, seed)
    model.save(output)
    counts = f"{model.card['positives']} positive and {model.card['negatives']} negative items"
    click.echo(f"Trained {method} on {counts}: {output}")
    for name, value in model.method.summary().items():
        click.echo(f"{name}: {value}")
    collection.raise_problems()
