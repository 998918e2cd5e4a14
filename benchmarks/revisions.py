"""An earlier revision, for `--against`."""

from collections.abc import Iterator
from statistics import median

from benchmarks import library
from benchmarks.timing import CHECKOUT, Figure, Revision, Run, Stopwatch, write_bytecode


def set_up(stopwatch: Stopwatch, revision: str) -> Revision:
    """Gives the revision an environment of its own, since it may need other libraries."""
    checkout = stopwatch.scratch / "checkout"
    stopwatch.once(Run(["git", "clone", "--no-checkout", CHECKOUT, checkout]))
    stopwatch.once(Run(["git", "-C", checkout, "checkout", revision, "--"]))
    stopwatch.once(Run([checkout / "scripts/hccl-build", "--version"]))
    write_bytecode(checkout)
    return Revision(revision, checkout / ".venv/bin/hccl-build", stopwatch.scratch / "other-cache")


def all_reduce(stopwatch: Stopwatch, other: Revision) -> Iterator[Figure]:
    """The area `library` has run, and left its program in the scratch folder."""
    stopwatch.once(Run(other.command("package", "--format=tree")))
    now = stopwatch.scratch / "build/all_reduce"
    then = library.build_program(stopwatch, stopwatch.scratch / "other")
    for ranks, size, calls, _ in library.CASES:
        if size < library.MIB:
            continue
        shares = []
        for _ in range(stopwatch.rounds or 5):
            ours, theirs = (library.run_program(p, ranks, size, calls, 2) for p in (now, then))
            shares.append(median(ours.ours_us) / median(theirs.ours_us))
        name = f"HcclAllReduce, {library.describe(ranks, size)} / that of {other.name}"
        yield Figure(name, shares, "x", at_most=1.05)
