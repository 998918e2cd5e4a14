"""What `verify` costs once the objects are built, and what one launch from Python costs."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch

LAUNCHES = 500


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    verify = (HCCL_BUILD, "verify", "--no-cache")
    stopwatch.once(Run(verify))
    quick, full = stopwatch.measure(Run(verify), Run([*verify, "--full"]), rounds=2, warm_up=False)
    for name, samples, seconds in [("verify", quick, 45), ("verify --full", full, 600)]:
        yield Figure(name, [ms / 1e3 for ms in samples.wall_ms], "s", at_most=seconds)
        yield Figure(f"{name}, peak memory", samples.peak_mb, "MB", at_most=2048)

    program = (sys.executable, "-P", Path(__file__).with_name("launches.py"))
    cache = {"HCCL_BUILD_CACHE_DIR": str(stopwatch.scratch / "cache")}
    runs = (Run([*program, str(count)], env=cache) for count in (1, 1 + LAUNCHES))
    one, many = stopwatch.measure(*runs, rounds=5)
    each = [(b - a) / LAUNCHES for a, b in zip(one.wall_ms, many.wall_ms, strict=True)]
    yield Figure("sim: a cluster, and one launch of 8 blocks", each, "ms", at_most=5)
