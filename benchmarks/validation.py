"""What `validate` costs: on a real manifest, and as manifests grow."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch
from hccl_build.project import builtin_root

DTYPES = ("int8", "int16", "int32", "int64", "uint8", "float16", "float32", "bfloat16")


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    yield from _start_up(stopwatch)
    yield from _growth(stopwatch)


def _start_up(stopwatch: Stopwatch) -> Iterator[Figure]:
    importing = Run([sys.executable, "-c", "import click, lxml.etree"])
    validating = Run([HCCL_BUILD, "validate", builtin_root() / "packaging/CommLib.xml"])
    floor, ours = (each.wall_ms for each in stopwatch.measure(importing, validating, rounds=21))
    yield Figure("import click, lxml.etree", floor, "ms")
    yield Figure("validate CommLib", ours, "ms")
    shares = [time / (1.5 * base + 100) for base, time in zip(floor, ours, strict=True)]
    yield Figure("validate CommLib / (1.5 x import + 100 ms)", shares, "x", at_most=1.0)


def _growth(stopwatch: Stopwatch) -> Iterator[Figure]:
    manifests = [_manifest(stopwatch.scratch, size) for size in (0, 2_000, 20_000)]
    runs = [Run([HCCL_BUILD, "validate", manifest]) for manifest in manifests]
    empty, small, large = (each.wall_ms for each in stopwatch.measure(*runs, rounds=5))
    yield Figure("validate 2,000 entries", small, "ms")
    yield Figure("validate 20,000 entries", large, "ms")
    # Start-up is taken off, since it would hide growth. Linear is 1, and quadratic 10.
    start = min(empty)
    ratios = [(b - start) / (a - start) / 10 for a, b in zip(small, large, strict=True)]
    yield Figure("time per entry, 20,000 / 2,000", ratios, "x", at_most=1.5)


def _manifest(folder: Path, entries: int) -> Path:
    """Of every ten entries, one is a directory, one a linked library and eight are objects."""
    groups = [
        f'<dir_info value="d"><path value="$(TARGET_ENV)/{n}" install_mod="550"/></dir_info>\n'
        f'<file_info value="f" install_path="$(TARGET_ENV)/{n}">\n'
        f'<file value="lib{n}.so" install_softlink="lib{n}.so"/>\n'
        + "".join(f'<file value="op{n}_{dtype}.o"/>\n' for dtype in DTYPES)
        + "</file_info>\n"
        for n in range(entries // 10)
    ]
    path = folder / f"{entries}.xml"
    path.write_text(
        f'<block name="B" install_mod="440" install_type="all">{"".join(groups)}</block>'
    )
    return path
