"""`scripts/benchmark`."""

from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import revisions
from benchmarks.timing import Stopwatch

AREAS = [
    "building",
    "main_job",
    "verifying",
    "growth",
    "validation",
    "packages",
    "installing",
    "library",
]


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--rounds", type=click.IntRange(min=2), help="Instead of each benchmark's own.")
@click.option("--against", metavar="REV", help="Compare with this revision of the repository.")
def main(areas: tuple[str, ...], rounds: int | None, against: str | None) -> None:
    """Print each figure as its median and quartiles. Exit 1 if a median misses its target.

    With neither AREAS nor --against, every area is measured.
    """
    chosen = areas or (() if against else AREAS)
    parts = {area: import_module(f"benchmarks.{area}").figures for area in chosen}
    if against:
        parts[f"against {against}"] = partial(revisions.figures, revision=against)
    missed = False
    for title, figures in parts.items():
        click.echo(title)
        with TemporaryDirectory(prefix="hccl-build-benchmark-") as scratch:
            for figure in figures(Stopwatch(Path(scratch), rounds)):
                click.echo(f"  {figure}")
                missed |= figure.missed
    raise SystemExit(missed)


main(prog_name="scripts/benchmark")
