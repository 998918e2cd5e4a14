"""What `all` costs from nothing, and what it costs to carry on from there."""

from collections.abc import Iterator
from itertools import count

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios
from hccl_build.project import builtin_root

CACHE = "--cache-dir=cache"


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    everything = (HCCL_BUILD, "all", CACHE)
    cold, second, *edits = stopwatch.measure(
        Run(everything, stopwatch.removing("build", "cache")),
        Run(everything),
        _edit(stopwatch, "superkernel.cpp.j2", "hccl_ar_superkernel_mesh_1d_oneshot_float16"),
        _edit(stopwatch, "collective.cpp.j2", "hccl_aiv_op_910_95"),
        rounds=2,
        warm_up=False,
    )
    yield Figure("cold all", [ms / 1e3 for ms in cold.wall_ms], "s", at_most=90)
    yield Figure("cold all, peak memory", cold.peak_mb, "MB", at_most=2048)
    yield Figure("second all", second.wall_ms, "ms")
    yield Figure("second all / cold all", ratios(second.wall_ms, cold.wall_ms), "x", at_most=0.03)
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

    return Run([HCCL_BUILD, "verify", kernel, f"--project={kernel}", CACHE], edit)
