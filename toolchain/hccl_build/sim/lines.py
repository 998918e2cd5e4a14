"""Finds the source lines of addresses in an object."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from hccl_build.diagnostics import Location
from hccl_build.project import builtin_root


def lines_at(file: Path, folder: Path, offsets: Sequence[int]) -> list[list[Location]]:
    """For each offset, its own line and then those of the calls that were inlined around it.

    Lines of the model's headers are left out. `file` has line tables, and was compiled in `folder`.
    """
    printed = ""
    if shutil.which("addr2line"):
        printed = subprocess.run(
            ["addr2line", "--addresses", "--inlines", "--exe", file, *map(hex, offsets)],
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
        ).stdout
    answers = f"\n{printed}".split("\n0x")[1:] or [""] * len(offsets)
    return [list(_places(answer, folder)) for answer in answers]


def _places(answer: str, folder: Path) -> Iterator[Location]:
    for line in answer.splitlines()[1:]:
        name, _, number = line.partition(" (discriminator")[0].rpartition(":")
        file = (folder / name).resolve()
        if (
            number.isdigit()
            and int(number)
            and not file.is_relative_to(builtin_root() / "toolchain")
        ):
            yield Location(file, int(number))
