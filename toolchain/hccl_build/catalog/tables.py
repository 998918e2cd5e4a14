"""Merges the catalog's files into tables that remember where they came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct

from hccl_build.catalog.names import fold, fold_soc
from hccl_build.catalog.schema import FORMAT, Settings
from hccl_build.diagnostics import Location, did_you_mean
from hccl_build.project import Project
from hccl_build.toml_lines import KeyPath
from hccl_build.toml_tables import Faults, TableError, convert

# A project may replace these one by one, and not only file by file.
REPLACEABLE = ("architecture", "soc", "flag_set", "recipe")
SECTIONS = ("soc_set", "dtype", "dtype_set", "family", *REPLACEABLE)
# These hold no numbers, so 950 can only mean "950".
_ALL_TEXT = ("family", "soc_set")

T = TypeVar("T")


class Declared(Struct, Generic[T], frozen=True):
    location: Location
    section: str
    name: str
    table: T

    @property
    def file(self) -> Path:
        return self.location.file

    @property
    def place(self) -> tuple[Path, KeyPath]:
        return self.file, (self.section, self.name)


class Tables:
    def __init__(self, project: Project, faults: Faults) -> None:
        self._project = project
        self._settings: dict[str, Any] = {}
        self._faults = faults
        self._declared: dict[tuple[str, str], Declared[Any]] = {}
        self.files = project.files("kernels", "*.[tT][oO][mM][lL]")
        documents = {}
        for file in sorted(self.files.values(), key=project.is_own):
            with faults.within(file):
                documents[file] = self._take_settings(faults.read_toml(file, FORMAT))
        for file, document in documents.items():
            if not self.settings.builtin_families and not project.is_own(file):
                document.pop("family", None)
            with faults.within(file):
                self._merge(file, document)
        faults.raise_any()

    @property
    def settings(self) -> Settings:
        return convert(self._settings, Settings)

    def section(self, section: str, shape: type[T]) -> Iterator[Declared[T]]:
        """The well-formed tables of a section. The others become faults."""
        for raw in self._declared.values():
            if raw.section == section:
                with self._faults.within(*raw.place):
                    yield Declared(raw.location, section, raw.name, convert(raw.table, shape))

    def _take_settings(self, document: dict[str, Any]) -> dict[str, Any]:
        settings = {key: document.pop(key) for key in Settings.__struct_fields__ if key in document}
        convert(settings, Settings)
        for key, value in settings.items():
            self._set(key, value.strip() if isinstance(value, str) else value)
        return document

    def _merge(self, file: Path, document: dict[str, Any]) -> None:
        for section, tables in document.items():
            if section not in SECTIONS:
                known = (*Settings.__struct_fields__, *SECTIONS)
                remedy = did_you_mean(section, known, otherwise=f"use {', '.join(known)}")
                raise TableError("bad-key", f'unknown section "{section}"', remedy, at=(section,))
            if not isinstance(tables, dict):
                raise TableError(
                    "bad-key",
                    f'"{section}" is not a table',
                    f"write [{section}.NAME]",
                    at=(section,),
                )
            for name, table in tables.items():
                content = _quoted(table) if section in _ALL_TEXT else table
                self._declare(Declared(self._locate(file, section, name), section, name, content))

    def _locate(self, file: Path, *path: str) -> Location:
        """Finding lines takes as long as parsing, which is too long to spend on built-in files."""
        return self._faults.locate(file, path) if self._project.is_own(file) else Location(file)

    def _set(self, key: str, value: object) -> None:
        if (first := self._settings.setdefault(key, value)) != value:
            raise TableError(
                "duplicate-name",
                f"{key} is {value!r} here, but {first!r} in another file",
                f"give {key} once, in kernels/catalog.toml",
                at=(key,),
            )

    def _declare(self, declared: Declared[Any]) -> None:
        key = (declared.section, (fold_soc if declared.section == "soc" else fold)(declared.name))
        first = self._declared.setdefault(key, declared)
        is_own = self._project.is_own
        if declared.section in REPLACEABLE and is_own(declared.file) and not is_own(first.file):
            first = self._declared[key] = declared
        with self._faults.within(*declared.place):
            if first is not declared:
                raise TableError(
                    "duplicate-name",
                    f"already declared in {first.location}",
                    f"rename it, or name your file {first.file.name} to replace that one",
                )


def _quoted(value: object, depth: int = 8) -> object:
    """No valid table nests as deep as `depth`, but a dotted key can go deeper than Python."""
    if depth and isinstance(value, dict):
        return {key: _quoted(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list):
        return [_quoted(item, depth - 1) for item in value]
    return str(value) if type(value) is int else value
