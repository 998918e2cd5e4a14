"""What `all` costs from nothing, and what it costs to carry on from there."""

from collections.abc import Iterator
from itertools import count

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios
from hccl_build.project import builtin_root


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    everything, other = (HCCL_BUILD, "all"), stopwatch.other
    runs = [
        Run(everything, stopwatch.removing("build", stopwatch.cache)),
        Run(everything),
        _edit(stopwatch, "superkernel.cpp.j2", "hccl_ar_superkernel_mesh_1d_oneshot_float16"),
        _edit(stopwatch, "collective.cpp.j2", "hccl_aiv_op_910_95"),
    ]
    if other:
        runs.append(Run(other.command("all"), stopwatch.removing("other", other.cache)))
    cold, second, small, large, *theirs = stopwatch.measure(*runs, rounds=2, warm_up=False)
    yield Figure("cold all", cold.wall_s, "s", at_most=90)
    yield Figure("cold all, cores kept busy", ratios(cold.cpu_ms, cold.wall_ms), "")
    if other:
        yield from other.compare("cold all", cold, theirs[0], at_most=1.15)
    yield Figure("cold all, peak memory", cold.peak_mb, "MB", at_most=2048)
    yield Figure("second all", second.wall_ms, "ms")
    yield Figure("second all / cold all", ratios(second.wall_ms, cold.wall_ms), "x", at_most=0.03)
    for name, edit, at_most in [
        ("one superkernel", small, 0.05),
        ("the largest object", large, 0.15),
    ]:
        yield Figure(f"edit and verify {name}", edit.wall_s, "s")
        yield Figure("that / cold all", ratios(edit.wall_ms, cold.wall_ms), "x", at_most=at_most)


def _edit(stopwatch: Stopwatch, template: str, kernel: str) -> Run:
    """Changes one object's source. A text that is new each time keeps the cache out."""
    copy = stopwatch.scratch / kernel / "templates" / template
    copy.parent.mkdir(parents=True)
    text = (builtin_root() / "templates" / template).read_text()
    numbers = count()

    def edit() -> None:
        line = f"static_assert({next(numbers)} >= 0);"
        copy.write_text(f'{text}{{% if kernel.name == "{kernel}" %}}{line}{{% endif %}}\n')

    return Run([HCCL_BUILD, "verify", kernel, f"--project={kernel}"], edit)
