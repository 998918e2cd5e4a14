"""Turns the findings that the model's library gives into Python's, with their source lines."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import Any, TypeAlias

from hccl_build.diagnostics import Location
from hccl_build.sim.findings import PIPES, Finding, Instruction
from hccl_build.sim.interface import items_of, path_of, text_of
from hccl_build.sim.lines import lines_at

LineTables: TypeAlias = Callable[[Path], Path]
"""Gives a file that has an object's code, and line tables."""


class FindingReader:
    def __init__(self, line_tables: LineTables | None) -> None:
        self.folders: dict[Path, Path] = {}  # Where each object that is loaded was compiled.
        self._line_tables = line_tables
        self._files: dict[Path, Path] = {}
        self._lines: dict[tuple[Path, int], list[Location]] = {}

    def read(self, items: Sequence[Any]) -> list[Finding]:
        parties = (each for item in items for each in items_of(item.parties))
        frames = [frame for each in parties for frame in (each.code, *items_of(each.stack))]
        # Line tables may take a compile, which a timeline alone is not worth.
        if any(frame.library for frame in frames) or not self._line_tables:
            frames += (each.code for item in items for each in items_of(item.timeline))
        self._look_up(frames)
        return list(map(self._finding, items))

    def location(self, item: Any) -> Location | None:
        """Of anything that has a `file` and a `line`."""
        return Location(self._file(item.file), item.line) if item.file else None

    def _look_up(self, frames: Iterable[Any]) -> None:
        """All at once, since each object takes a run of addr2line."""
        wanted = defaultdict(set)
        for file, offset in (_key(frame) for frame in frames if frame.library):
            if file in self.folders and (file, offset) not in self._lines:
                wanted[file].add(offset)
        for file, offsets in wanted.items():
            tables = self._line_tables(file) if self._line_tables else file
            lines = lines_at(tables, self.folders[file], list(offsets))
            self._lines.update(zip(((file, offset) for offset in offsets), lines, strict=True))

    def _finding(self, item: Any) -> Finding:
        parties = tuple(map(self._party, items_of(item.parties)))
        return Finding(
            kind=text_of(item.kind),
            message=text_of(item.message),
            location=next((party.location for party in parties if party.location), None),
            parties=parties,
            timeline=tuple(map(self._instruction, items_of(item.timeline))),
            step=item.parties.items[0].step if parties else 0,
            is_fatal=item.isFatal,
        )

    def _party(self, item: Any) -> Instruction:
        party = self._instruction(item)
        own = party.location
        stack = (place for frame in items_of(item.stack) for place in self._lines_of(frame))
        from_party = list(dropwhile(lambda place: not own or place.file != own.file, stack))
        return replace(party, callers=tuple(from_party[1:] or self._lines_of(item.code)[1:]))

    def _instruction(self, item: Any) -> Instruction:
        return Instruction(
            name=text_of(item.name),
            location=self.location(item) or next(iter(self._lines_of(item.code)), None),
            rank=item.rank,
            block=item.block,
            pipe=PIPES[item.pipe],
            tick=item.tick,
        )

    def _lines_of(self, frame: Any) -> list[Location]:
        return self._lines.get(_key(frame), []) if frame.library else []

    def _file(self, recorded: Any) -> Path:
        name = path_of(recorded)
        if name not in self._files:
            files = [folder / name for folder in self.folders.values()]
            self._files[name] = next(filter(os.path.exists, files), files[0]).resolve()
        return self._files[name]


def _key(frame: Any) -> tuple[Path, int]:
    return path_of(frame.library), frame.offset
