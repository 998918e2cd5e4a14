"""Holes in a matrix of objects, judged by their names alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import Plan, PlannedFile
from hccl_build.manifest.rules import finding

DTYPE = re.compile(r"(?<=_)(u?int|b?float|b?fp|bf)(8|16|32|64)(?=[_.])")
MIN_DTYPES = 3  # Fewer are a special case, not a row with a hole.
MAX_DIFFERENT_WORDS = 2

Row: TypeAlias = tuple[str, str]  # What comes before the data type in a name, and what after.


def find_holes(plan: Plan) -> Iterator[Diagnostic]:
    """A hole is the one data type that a row lacks, and a row of almost the same name has."""
    rows: dict[Row, dict[str, PlannedFile]] = defaultdict(dict)
    for file in plan.files:
        if file.name.endswith(".o") and (match := DTYPE.search(file.name)):
            rows[file.name[: match.start()], file.name[match.end() :]][match[0]] = file
    rows = {row: files for row, files in rows.items() if len(files) >= MIN_DTYPES}

    # For each family and each set of data types one short of a row's: that row's extra object.
    extras: dict[tuple[str, frozenset[str]], tuple[str, PlannedFile]] = {}
    for row, files in rows.items():
        families = _families(row)
        for dtype, file in files.items():
            others = frozenset(files) - {dtype}
            for family in families:
                extras.setdefault((family, others), (dtype, file))

    for (before, after), files in rows.items():
        keys = [(family, frozenset(files)) for family in _families((before, after))]
        for dtype, sibling in dict(extras[key] for key in keys if key in extras).items():
            yield finding(
                "matrix-hole",
                next(iter(files.values())).origin,
                f'"{before}{dtype}{after}" is absent, though "{sibling.name}" is listed',
                "add it, or waive this with the reason",
            )


def _families(row: Row) -> list[str]:
    """The row's name with each short run of words left out. Related rows have one in common."""
    words = "*".join(row).removesuffix(".o").split("_")
    return [
        "_".join(words[:start] + words[start + length :])
        for length in range(MAX_DIFFERENT_WORDS + 1)
        for start in range(len(words) - length + 1 if length else 1)
    ]
