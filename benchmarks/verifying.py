"""What `verify` costs once the objects are built, and what one launch from Python costs."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch

LAUNCHES = 500


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    yield from _verify(stopwatch)
    yield from _launches(stopwatch)


def _verify(stopwatch: Stopwatch) -> Iterator[Figure]:
    other = stopwatch.other

    def runs(*arguments: str) -> list[Run]:
        return [Run([HCCL_BUILD, *arguments]), *([Run(other.command(*arguments))] if other else [])]

    for building in (*runs("build"), *runs("verify", "dynamic_add_int8_v80")):  # And the model.
        stopwatch.once(building)
    quick, *theirs = stopwatch.measure(*runs("verify"), rounds=2, warm_up=False)
    if other:
        yield from other.compare("verify", quick, theirs[0], at_most=1.3)
    (full,) = stopwatch.measure(Run([HCCL_BUILD, "verify", "--full"]), rounds=1, warm_up=False)
    for name, samples, seconds in [("verify", quick, 45), ("verify --full", full, 600)]:
        yield Figure(name, samples.wall_s, "s", at_most=seconds)
        yield Figure(f"{name}, peak memory", samples.peak_mb, "MB", at_most=2048)


def _launches(stopwatch: Stopwatch) -> Iterator[Figure]:
    """The first launch includes importing `sim`, and finding the model and the cached kernel."""
    program = (sys.executable, "-P", Path(__file__).with_name("launches.py"))
    runs = (Run([*program, str(count)]) for count in (1, 1 + LAUNCHES))
    importing = Run([sys.executable, "-c", "import numpy"])
    floor, one, many = (each.wall_ms for each in stopwatch.measure(importing, *runs, rounds=7))
    yield Figure("import numpy", floor, "ms")
    yield Figure("sim: a whole process with one launch", one, "ms")
    first = [b - a for a, b in zip(floor, one, strict=True)]
    yield Figure("sim: the first launch, less import numpy", first, "ms", at_most=500)
    each = [(b - a) / LAUNCHES for a, b in zip(one, many, strict=True)]
    yield Figure("sim: each further cluster and launch of 8 blocks", each, "ms", at_most=5)
