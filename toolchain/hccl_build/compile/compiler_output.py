"""Boils a compiler's output down to the one message that its user needs."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hccl_build.diagnostics import Location

_PLACED = re.compile(r"(?P<file>.+?):(?P<line>\d+):\d+: +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_INSTANTIATION = re.compile(r"required from|in instantiation of")


def first_error(lines: Sequence[str], folder: Path, model: Path) -> tuple[Location | None, str]:
    """The first error and its place. For one that `model`'s headers raise, the calling line."""
    placed = [found for line in lines if (found := _PLACED.fullmatch(line))]
    for error in placed:
        if message := _ERROR.fullmatch(error["text"]):
            callers = (found for found in placed if _INSTANTIATION.search(found["text"]))
            places = [_location(found, folder) for found in (error, *callers)]
            outside = (place for place in places if not place.file.is_relative_to(model))
            return next(outside, places[0]), message[1]
    return None, next((line for line in reversed(lines) if line), "the compiler failed silently")


def _location(found: re.Match[str], folder: Path) -> Location:
    return Location(Path(os.path.normpath(folder / found["file"])), int(found["line"]))
