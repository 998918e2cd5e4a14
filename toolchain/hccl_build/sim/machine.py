"""A cluster as the model's library holds it. All that goes in and out can be pickled."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from hccl_build.catalog.costs import Costs
from hccl_build.sim.entries import EntryPoint
from hccl_build.sim.findings import Finding, KernelFault
from hccl_build.sim.interface import Struct, declarations, items_of, load_library, text_of
from hccl_build.sim.profiles import Profile, read_profile
from hccl_build.sim.reading import FindingReader, LineTables


@dataclass(frozen=True, slots=True)
class Command:
    """A call of the library that takes the cluster first, and returns a message if it fails."""

    step: int
    function: str
    arguments: tuple[object, ...]


class Machine:
    def __init__(
        self,
        runtime: Path,
        config: Struct,
        watched_ticks: Sequence[int] = (),
        line_tables: LineTables | None = None,
    ) -> None:
        self._ffi = declarations()
        self._library = load_library(runtime)
        self._config = config
        self._watched_ticks = watched_ticks
        self._handle: Any = None
        self._entries: dict[EntryPoint, Any] = {}
        self._pointers: dict[int, tuple[object, Any]] = {}  # Keeps both sides alive, by id.
        self._reader = FindingReader(line_tables)

    def close(self) -> None:
        if self._handle:
            self._library.hccl_sim_destroy(self._handle)
            self._handle = None

    def run(self, commands: Sequence[Command], timeout: float) -> list[Finding]:
        step = 0
        try:
            for step, group in groupby(commands, attrgetter("step")):
                self._library.hccl_sim_set_step(self._cluster(), step)
                for command in group:
                    self._call(command.function, *command.arguments)
            self._pointers.clear()
            report = self._ffi.new("HcclSimFindings*")
            self._call("hccl_sim_run", timeout, report)
        except KernelFault as fault:
            return [replace(finding, step=step) for finding in fault.findings]
        return self._reader.read(items_of(report))

    def blame(self, address: int, kind: str, message: str) -> Finding:
        """A finding about the instruction that last wrote there, if the model saw one."""
        write = self._library.hccl_sim_last_write(self._cluster(), address)
        return replace(self._reader.read([write])[0], kind=kind, message=message)

    def profile(self, costs: Costs, with_timeline: bool) -> Profile:
        """Of the run that was recorded. This ends the record."""

        def estimate(key: str, factor: float) -> float:
            time: Any = self._ffi.new("double*")
            self._call("hccl_sim_estimate", {**costs.values, key: costs.values[key] * factor}, time)
            return float(time[0])

        alternatives = {
            key: (estimate(key, 0.5), estimate(key, 2)) for key in sorted(costs.guessed)
        }
        item = self._ffi.new("HcclSimProfile*")
        self._call("hccl_sim_profile", costs.values, with_timeline, item)
        self._call("hccl_sim_record", False)
        return read_profile(item, alternatives, self._reader.location)

    def flag_area(self, rank: int, graph_mode: bool) -> range:
        area: Any = self._ffi.new("Range*")
        self._call("hccl_sim_flag_area", rank, graph_mode, area)
        return range(area.begin, area.end)

    def moved_bytes(self, rank: int) -> list[int]:
        cores = range(self._config["cores"])
        return [self._library.hccl_sim_moved_bytes(self._cluster(), rank, core) for core in cores]

    def _cluster(self) -> Any:
        """Made at the first use, so that what goes wrong then is a finding of the run."""
        if not self._handle:
            config = self._to_c(self._ffi.typeof("HcclSimConfig*"), self._config)
            self._handle = self._library.hccl_sim_create(config)
            for tick in self._watched_ticks:
                self._library.hccl_sim_watch(self._handle, tick)
        return self._handle

    def _call(self, name: str, *arguments: object) -> None:
        function = getattr(self._library, name)
        converted = map(self._to_c, _parameter_types(function), arguments)
        self._raise_if("cannot-launch", function(self._cluster(), *converted))

    def _raise_if(self, kind: str, failure: Any) -> None:
        if failure:
            raise KernelFault(Finding(kind=kind, message=text_of(failure), is_fatal=True))

    def _to_c(self, ctype: Any, value: Any) -> Any:
        """cffi fills nested structs itself, but not what their pointers point to."""
        if isinstance(value, range):
            return value.start, value.stop
        if ctype.kind == "struct" and isinstance(value, dict):
            types = _field_types(ctype)
            return {
                key: self._to_c(types[key], item) if key in types else item
                for key, item in value.items()
            }
        if ctype.kind != "pointer":
            return value
        match value:
            case int():
                return self._ffi.cast(ctype, value)
            case None:
                return self._ffi.NULL
            case EntryPoint():
                return self._entries.get(value) or self._load(value)
        if isinstance(value, self._ffi.CData):
            return value
        if id(value) not in self._pointers:
            array = self._ffi.new(_array_type(ctype), self._items(ctype.item, value))
            self._pointers[id(value)] = value, array
        return self._pointers[id(value)][1]

    def _items(self, ctype: Any, value: Any) -> object:
        if isinstance(value, str | bytes):
            return os.fsencode(value)
        if ctype.kind == "primitive":
            return value
        return [self._to_c(ctype, item) for item in (value if isinstance(value, list) else [value])]

    def _load(self, entry: EntryPoint) -> Any:
        found = self._ffi.new("const Entry**")
        failure = self._library.hccl_sim_load(os.fsencode(entry.file), entry.export.encode(), found)
        self._raise_if("bad-object", failure)
        self._entries[entry] = found[0]
        self._reader.folders[entry.file] = entry.folder
        return found[0]


@cache
def _parameter_types(function: Any) -> Sequence[Any]:
    """Those after the cluster."""
    return declarations().typeof(function).args[1:]


@cache
def _field_types(struct: Any) -> dict[str, Any]:
    """Those that are not plain numbers."""
    return {name: field.type for name, field in struct.fields if field.type.kind != "primitive"}


@cache
def _array_type(pointer: Any) -> Any:
    return declarations().typeof(declarations().getctype(pointer.item, "[]"))
