"""What `verify` costs once the objects are built."""

from collections.abc import Iterator

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    verify = (HCCL_BUILD, "verify", "--no-cache")
    stopwatch.once(Run(verify))
    quick, full = stopwatch.measure(Run(verify), Run([*verify, "--full"]), rounds=2, warm_up=False)
    for name, samples, seconds in [("verify", quick, 45), ("verify --full", full, 600)]:
        yield Figure(name, [ms / 1e3 for ms in samples.wall_ms], "s", at_most=seconds)
        yield Figure(f"{name}, peak memory", samples.peak_mb, "MB", at_most=2048)
