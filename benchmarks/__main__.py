"""`scripts/benchmark`."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.timing import Stopwatch

AREAS = [
    "building",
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
def main(areas: tuple[str, ...], rounds: int | None) -> None:
    """Print each figure as its median and quartiles. Exit 1 if a median misses its target."""
    missed = False
    for area in areas or AREAS:
        click.echo(area)
        with TemporaryDirectory(prefix="hccl-build-benchmark-") as scratch:
            stopwatch = Stopwatch(Path(scratch), rounds)
            for figure in import_module(f"benchmarks.{area}").figures(stopwatch):
                click.echo(f"  {figure}")
                missed |= figure.missed
    raise SystemExit(missed)


main(prog_name="scripts/benchmark")
