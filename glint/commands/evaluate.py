import json
from pathlib import Path
from typing import Any

import click

from core.errors import GlintError
from core.metrics import RATES, Estimate
from glint import evaluation, study
from glint.commands import common
from glint.evaluation import Protocol, Row
from glint.methods import kind_of


@click.command()
@click.argument("methods")
@common.folder_argument
@common.set_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@common.bit_depth_option
def evaluate(
    methods: str, folder: Path, settings: dict, as_json: bool, bit_depth: int | None
) -> None:
    """Score METHODS on held-out parts of a labelled FOLDER.

    METHODS are separated by commas; `table-1` stands for the figure paper's whole study.
    """
    rows, protocol = _design(methods, settings)
    kinds = {kind_of(row.name) for row in rows}
    if len(kinds) > 1:
        raise GlintError("These methods are for different kinds of image; evaluate them apart.")
    collection = common.collect([folder], kinds.pop(), bit_depth)
    plan, _, results = study.evaluate(rows, collection, protocol)
    if as_json:
        report = {
            "items": len(collection.entries),
            "protocol": protocol.model_dump(),
            "left_out": plan.left_out,
            "results": results,
        }
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(f"{len(collection.entries)} items; {protocol.describe()}; 95% intervals")
        for reason, counts in plan.left_out.items():
            click.echo(f"Left out, {reason}: {', '.join(f'{n} {k}' for k, n in counts.items())}")
        _print_table(results)
    collection.raise_problems()


def _design(methods: str, settings: dict[str, str]) -> tuple[list[Row], Protocol]:
    """Give each setting to the protocol, or to every method that has it."""
    if methods == evaluation.TABLE_ONE:
        rows, protocol = evaluation.table_one_rows(), evaluation.table_one_protocol()
    else:
        rows, protocol = [Row(name.strip()) for name in methods.split(",")], Protocol()
    known = [type(row.method.settings).model_fields for row in rows]
    names = sorted({name for fields in [*known, Protocol.model_fields] for name in fields})
    if unknown := settings.keys() - names:
        raise GlintError(f"There is no setting {min(unknown)!r}. Settings: {', '.join(names)}.")

    def among(fields: dict[str, Any]) -> dict[str, str]:
        return {name: value for name, value in settings.items() if name in fields}

    changed = [
        Row(row.name, {**among(fields), **row.settings}, row.paper_accuracy)
        for row, fields in zip(rows, known, strict=True)
    ]
    return changed, protocol.changed(among(Protocol.model_fields))


def _print_table(results: list[dict[str, Any]]) -> None:
    with_paper = any(result["paper_accuracy"] for result in results)
    lines = [["method", *RATES, "AUC", "paper*" if with_paper else ""]]
    for result in results:
        rates = [str(Estimate(result[name], *result["intervals"][name])) for name in RATES]
        paper = f"{result['paper_accuracy']:.1%}" if result["paper_accuracy"] else ""
        lines.append([result["title"], *rates, f"{result['auc']:.3f}", paper])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())
    if with_paper:
        click.echo(f"* {evaluation.PAPER_SOURCE}.")
