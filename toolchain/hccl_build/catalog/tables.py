"""Merges the catalog's files into tables that remember where they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from hccl_build.catalog.schema import FORMAT
from hccl_build.diagnostics import did_you_mean
from hccl_build.toml_tables import Faults, TableError, convert, read_toml

SECTIONS = ("architecture", "soc", "soc_set", "dtype", "dtype_set", "family")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Declared(Generic[T]):
    file: Path
    section: str
    name: str
    table: T

    @property
    def place(self) -> tuple[Path, str]:
        return self.file, f"{self.section}.{self.name}"


class Tables:
    def __init__(self, files: Iterable[Path], faults: Faults) -> None:
        self.block: str | None = None
        self._faults = faults
        self._declared: dict[tuple[str, str], Declared[Any]] = {}
        for file in files:
            with faults.within(file):
                self._merge(file, read_toml(file, FORMAT))

    def section(self, section: str, shape: type[T]) -> Iterator[Declared[T]]:
        """The well-formed tables of a section. The others become faults."""
        for raw in self._declared.values():
            if raw.section == section:
                with self._faults.within(*raw.place):
                    yield Declared(raw.file, section, raw.name, convert(raw.table, shape))

    def _merge(self, file: Path, document: dict[str, Any]) -> None:
        if "block" in document:
            self._name_block(convert(document.pop("block"), str).strip())
        for section, tables in document.items():
            if section not in SECTIONS:
                remedy = did_you_mean(section, SECTIONS, otherwise=f"use {', '.join(SECTIONS)}")
                raise TableError("bad-key", f'unknown section "{section}"', remedy)
            if not isinstance(tables, dict):
                raise TableError(
                    "bad-key", f'"{section}" is not a table', f"write [{section}.NAME]"
                )
            for name, table in tables.items():
                self._declare(Declared(file, section, name, table))

    def _name_block(self, block: str) -> None:
        if self.block not in (None, block):
            raise TableError(
                "duplicate-name",
                f'block "{block}" contradicts block "{self.block}" of another file',
                "name the block once, in kernels/catalog.toml",
            )
        self.block = block

    def _declare(self, declared: Declared[Any]) -> None:
        first = self._declared.setdefault((declared.section, declared.name.casefold()), declared)
        with self._faults.within(*declared.place):
            if first is not declared:
                raise TableError(
                    "duplicate-name",
                    f"already declared in {first.file}",
                    f"rename it, or name your file {first.file.name} to replace that one",
                )
