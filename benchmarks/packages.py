"""What `package` costs in memory and time. The rpm format needs rpmbuild."""

import shutil
from collections.abc import Iterator
from functools import partial

from benchmarks.payloads import FILE_COUNTS, stage_product
from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    for count in FILE_COUNTS:
        manifest, staged = stage_product(stopwatch.scratch / str(count), count)
        output = stopwatch.scratch / "output"
        package = (HCCL_BUILD, "package", manifest, "--staged", staged, "--output", output)
        afresh = partial(shutil.rmtree, output, ignore_errors=True)  # Or nothing would be written.
        floor, run, everything = stopwatch.measure(
            Run(["tar", "-I", "gzip -4", "-cf", "floor.tar.gz", staged]),
            Run([*package, "--format=run"], afresh),
            Run([*package, "--format=tree,run,tar,oci,deb,rpm"], afresh),
            rounds=3,
        )
        label = f"{count:,} files:"
        yield Figure(f"{label} tar with gzip -4", floor.wall_ms, "ms")
        yield Figure(f"{label} package .run / that", ratios(run.wall_ms, floor.wall_ms), "x")
        yield Figure(f"{label} the same in CPU time", ratios(run.cpu_ms, floor.cpu_ms), "x")
        yield Figure(f"{label} memory, all formats", everything.peak_mb, "MB", at_most=200)
