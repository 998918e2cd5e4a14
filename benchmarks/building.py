"""What the build engine adds to the compiler's own time, and what it saves."""

import json
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from shutil import rmtree

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios
from hccl_build.capacity import usable_jobs
from hccl_build.project import builtin_root


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    yield from _cold_and_warm(stopwatch)
    yield from _nothing_to_do(stopwatch)
    yield from _one_edit(stopwatch)


def _run(stopwatch: Stopwatch, *arguments: str, without: tuple[str, ...] = ()) -> Run:
    def remove() -> None:
        for folder in without:
            rmtree(stopwatch.scratch / folder, ignore_errors=True)

    return Run([HCCL_BUILD, *arguments, "--cache-dir=cache"], remove)


def _cold_and_warm(stopwatch: Stopwatch) -> Iterator[Figure]:
    cold = _run(stopwatch, "build", without=("build", "cache"))
    warm = _run(stopwatch, "build", "--build-dir=fresh", without=("fresh",))
    replay = Run(
        ["xargs", "-0", "-n1", f"-P{usable_jobs()}", "--arg-file=calls", "sh", "-c"],
        partial(_write_calls, stopwatch.scratch),
    )
    built, replayed, restored = stopwatch.measure(cold, replay, warm, rounds=3)
    yield Figure("cold build, 151 objects", built.wall_ms, "ms")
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


def _one_edit(stopwatch: Stopwatch) -> Iterator[Figure]:
    everything = _run(stopwatch, "all", without=("build", "cache"))
    usual = _edit(stopwatch, "superkernel.cpp.j2", "hccl_ar_superkernel_mesh_1d_oneshot_float16")
    largest = _edit(stopwatch, "collective.cpp.j2", "hccl_aiv_op_910_95")
    cold, *edits = stopwatch.measure(everything, usual, largest, rounds=3, warm_up=False)
    yield Figure("cold all", [ms / 1e3 for ms in cold.wall_ms], "s", at_most=90)
    yield Figure("cold all, peak memory", cold.peak_mb, "MB", at_most=2048)
    shares = [ratios(edit.wall_ms, cold.wall_ms) for edit in edits]
    yield Figure("edit and verify one superkernel / cold all", shares[0], "x", at_most=0.05)
    yield Figure("edit and verify the largest object / cold all", shares[1], "x")


def _edit(stopwatch: Stopwatch, template: str, kernel: str) -> Run:
    """Changes one object's source. A text that is new each time keeps the cache out."""
    copy = stopwatch.scratch / kernel / "templates" / template
    copy.parent.mkdir(parents=True)
    text = (builtin_root() / "templates" / template).read_text()
    numbers = count()

    def edit() -> None:
        line = f"static_assert({next(numbers)} >= 0);"
        copy.write_text(f'{text}{{% if kernel.name == "{kernel}" %}}{line}{{% endif %}}\n')

    return Run(_run(stopwatch, "verify", kernel, f"--project={kernel}").command, edit)
