"""`scripts/benchmark`."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import revisions
from benchmarks.timing import CHECKOUT, Figure, Stopwatch, write_bytecode

# The first leaves the shared cache full, so that the others need not compile what they only use.
AREAS = [
    "main_job",
    "building",
    "verifying",
    "library",
    "validation",
    "packages",
    "installing",
    "growth",
]


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--rounds", type=click.IntRange(min=1), help="Instead of each benchmark's own.")
@click.option("--against", metavar="REV", help="Also compare with this revision of the repository.")
def main(areas: tuple[str, ...], rounds: int | None, against: str | None) -> None:
    """Print each figure as its median and quartiles. Exit 1 if a median misses its target.

    Without AREAS, every area is measured.
    """
    missed = False
    with TemporaryDirectory(prefix="hccl-build-benchmark-") as top:
        cache = Path(top, "cache")
        write_bytecode(CHECKOUT)
        other = revisions.set_up(Stopwatch(Path(top), cache), against) if against else None
        for area in areas or AREAS:
            click.echo(area)
            with TemporaryDirectory(dir=top) as scratch:
                for figure in _figures(area, Stopwatch(Path(scratch), cache, rounds, other)):
                    click.echo(f"  {figure}")
                    missed |= figure.missed
    raise SystemExit(missed)


def _figures(area: str, stopwatch: Stopwatch) -> Iterator[Figure]:
    yield from import_module(f"benchmarks.{area}").figures(stopwatch)
    if area == "library" and stopwatch.other:
        yield from revisions.all_reduce(stopwatch, stopwatch.other)


main(prog_name="scripts/benchmark")
