"""What installing a .run file costs, against unpacking the same files with tar."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.payloads import FILE_COUNTS, stage_product
from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    for count in FILE_COUNTS:
        folder = stopwatch.scratch / str(count)
        manifest, staged = stage_product(folder, count)
        options = ["--staged", str(staged), "--format=run,tar", f"--output={folder}"]
        stopwatch.once(Run([HCCL_BUILD, "package", manifest, *options]))
        [run_file], [tarball] = folder.glob("dist/*.run"), folder.glob("dist/*.tar.gz")

        target = folder / "target"
        afresh = partial(_empty, target)
        floor, install = stopwatch.measure(
            Run(["tar", "xzf", tarball, "-C", target], afresh),
            Run([run_file, "--full", "--install-for-all", f"--install-path={target}"], afresh),
        )
        label, shares = f"{count:,} files:", ratios(install.wall_ms, floor.wall_ms)
        yield Figure(f"{label} tar xzf", floor.wall_ms, "ms")
        yield Figure(f"{label} install the .run / that", shares, "x", at_most=1.6)
        yield Figure(f"{label} the same in CPU time", ratios(install.cpu_ms, floor.cpu_ms), "x")


def _empty(folder: Path) -> None:
    for inner in folder.glob("**/"):
        inner.chmod(0o700)  # Installed directories may be read-only.
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
