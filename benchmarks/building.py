"""What the build engine adds to the compiler's own time, and what it saves."""

import json
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios
from hccl_build.capacity import usable_jobs


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    yield from _cold_and_warm(stopwatch)
    yield from _nothing_to_do(stopwatch)


def _run(stopwatch: Stopwatch, *arguments: str, without: tuple[str, ...] = ()) -> Run:
    return Run([HCCL_BUILD, *arguments, "--cache-dir=cache"], stopwatch.removing(*without))


def _cold_and_warm(stopwatch: Stopwatch) -> Iterator[Figure]:
    cold = _run(stopwatch, "build", without=("build", "cache"))
    warm = _run(stopwatch, "build", "--build-dir=fresh", without=("fresh",))
    replay = Run(
        ["xargs", "-0", "-n1", f"-P{usable_jobs()}", "--arg-file=calls", "sh", "-c"],
        partial(_write_calls, stopwatch.scratch),
    )
    runs, other = [cold, replay, warm], stopwatch.other
    if other:
        command = other.command("build", cache=Path("other-cache"))
        runs.append(Run(command, stopwatch.removing("other", "other-cache")))
    built, replayed, restored, *theirs = stopwatch.measure(*runs, rounds=2, warm_up=False)
    yield Figure("cold build, 151 objects", built.wall_s, "s")
    if other:
        yield from other.compare("cold build", built, theirs[0], at_most=1.2)
    yield Figure("cold build, peak memory", built.peak_mb, "MB")
    share = ratios(built.wall_ms, replayed.wall_ms)
    yield Figure("cold build / replay of compile_commands.json", share, "x", at_most=1.15)
    share = ratios(restored.wall_ms, built.wall_ms)
    yield Figure("fresh folder on a warm cache / cold build", share, "x", at_most=0.15)


def _write_calls(scratch: Path) -> None:
    calls = json.loads((scratch / "build/cpu/compile_commands.json").read_text())
    lines = (
        f"cd {shlex.quote(c['directory'])} && exec {shlex.join(c['arguments'])}" for c in calls
    )
    (scratch / "calls").write_text("\0".join(lines))


def _nothing_to_do(stopwatch: Stopwatch) -> Iterator[Figure]:
    importing = Run([sys.executable, "-c", "import click"])
    floor, ours = stopwatch.measure(importing, _run(stopwatch, "build", "--json"), rounds=21)
    yield Figure("no-op build", ours.wall_ms, "ms")
    yield Figure("no-op build / import click", ratios(ours.wall_ms, floor.wall_ms), "x", at_most=4)
