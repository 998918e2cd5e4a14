"""This checkout beside an earlier revision: the cold build, `verify` and the library."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import library
from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios


def figures(stopwatch: Stopwatch, revision: str) -> Iterator[Figure]:
    # Each has a build folder of its name. A step finds there what the step before it built.
    programs = {"now": HCCL_BUILD, "then": _set_up(stopwatch, revision)}

    def run(side: str, *arguments: str, cold: bool = False) -> Run:
        folders = [f"--build-dir={side}", f"--cache-dir={side}.cache"]
        prepare = stopwatch.removing(side, f"{side}.cache") if cold else None
        return Run([programs[side], *arguments, *folders], prepare)

    def compared(name: str, runs: list[Run], at_most: float) -> Iterator[Figure]:
        ours, theirs = (s.wall_ms for s in stopwatch.measure(*runs, rounds=2, warm_up=False))
        yield Figure(name, [ms / 1e3 for ms in ours], "s")
        yield Figure(f"{name} / that of {revision}", ratios(ours, theirs), "x", at_most=at_most)

    for side in programs:
        stopwatch.once(run(side, "generate"))  # Writes Python's bytecode.
    yield from compared("cold build", [run(s, "build", cold=True) for s in programs], at_most=1.2)
    for side in programs:
        stopwatch.once(run(side, "verify", "dynamic_add_int8_v80"))  # Builds the model.
    yield from compared("verify", [run(side, "verify") for side in programs], at_most=1.3)

    stopwatch.once(run("now", "package", "--format=tree", "--no-verify"))
    stopwatch.once(run("then", "package", "--format=tree"))
    yield from _all_reduce(stopwatch, revision)


def _set_up(stopwatch: Stopwatch, revision: str) -> Path:
    """Gives the revision an environment of its own, since it may need other libraries."""
    checkout = stopwatch.scratch / "checkout"
    stopwatch.once(Run(["git", "clone", "--no-checkout", Path(__file__).parents[1], checkout]))
    stopwatch.once(Run(["git", "-C", checkout, "checkout", revision, "--"]))
    stopwatch.once(Run([checkout / "scripts/hccl-build", "--version"]))
    return checkout / ".venv/bin/hccl-build"


def _all_reduce(stopwatch: Stopwatch, revision: str) -> Iterator[Figure]:
    now, then = (library.build_program(stopwatch, stopwatch.scratch / s) for s in ("now", "then"))
    for ranks, size, calls, _ in library.CASES:
        if size < library.MIB:
            continue
        shares = []
        for _ in range(stopwatch.rounds or 5):
            ours, theirs = (library.run_program(p, ranks, size, calls, 2) for p in (now, then))
            shares.append(median(ours.ours_us) / median(theirs.ours_us))
        name = f"HcclAllReduce, {library.describe(ranks, size)} / that of {revision}"
        yield Figure(name, shares, "x", at_most=1.05)
