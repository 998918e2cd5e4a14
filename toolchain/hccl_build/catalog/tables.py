"""Reads the catalog's TOML files into checked tables that remember where they came from."""

import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from hccl_build.catalog.schema import FORMAT
from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean

MAX_FILE_BYTES = 1 << 20
SECTIONS = ("architecture", "soc", "soc_set", "dtype", "dtype_set", "family")

T = TypeVar("T")


class TableError(Exception):
    """A mistake in the table at hand. `Faults.within` adds the file and key."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message)
        self.code = code
        self.remedy = remedy


@dataclass(frozen=True, slots=True)
class Declared(Generic[T]):
    file: Path
    section: str
    name: str
    table: T


class Faults:
    """Collects mistakes, so that one run reports all that do not follow from each other."""

    def __init__(self) -> None:
        self._diagnostics: list[Diagnostic] = []

    @contextmanager
    def within(self, place: Path | Declared[Any]) -> Iterator[None]:
        try:
            yield
        except TableError as error:
            file = place if isinstance(place, Path) else place.file
            key = "" if isinstance(place, Path) else f"{place.section}.{place.name}: "
            self._diagnostics.append(
                Diagnostic(
                    code=error.code,
                    message=f"{key}{error}",
                    help=error.remedy,
                    location=Location(file),
                )
            )

    def raise_any(self) -> None:
        if self._diagnostics:
            raise UserError(*self._diagnostics)


class Tables:
    """The merged content of all catalog files."""

    def __init__(self, files: Iterable[Path], faults: Faults) -> None:
        self.block: str | None = None
        self._faults = faults
        self._declared: dict[tuple[str, str], Declared[Any]] = {}
        for file in files:
            with faults.within(file):
                self._merge(file, _parse(file))

    def section(self, section: str, shape: type[T]) -> Iterator[Declared[T]]:
        """The well-formed tables of a section. The others become faults."""
        for raw in self._declared.values():
            if raw.section == section:
                with self._faults.within(raw):
                    yield Declared(raw.file, section, raw.name, _convert(raw.table, shape))

    def _merge(self, file: Path, document: dict[str, Any]) -> None:
        if (found := document.pop("format", FORMAT)) != FORMAT:
            raise TableError(
                "catalog-format",
                f"format {found!r} is not one that this release reads",
                f"write format = {FORMAT}, or use a newer hccl-build",
            )
        if "block" in document:
            self._name_block(_convert(document.pop("block"), str).strip())
        for section, tables in document.items():
            if section not in SECTIONS:
                remedy = did_you_mean(section, SECTIONS, otherwise=f"use {', '.join(SECTIONS)}")
                raise TableError("catalog-key", f'unknown section "{section}"', remedy)
            if not isinstance(tables, dict):
                raise TableError(
                    "catalog-key", f'"{section}" is not a table', f"write [{section}.NAME]"
                )
            for name, table in tables.items():
                self._declare(Declared(file, section, name, table))

    def _name_block(self, block: str) -> None:
        if self.block not in (None, block):
            raise TableError(
                "catalog-duplicate",
                f'block "{block}" contradicts block "{self.block}" of another file',
                "name the block once, in kernels/catalog.toml",
            )
        self.block = block

    def _declare(self, declared: Declared[Any]) -> None:
        first = self._declared.setdefault((declared.section, declared.name.casefold()), declared)
        with self._faults.within(declared):
            if first is not declared:
                raise TableError(
                    "catalog-duplicate",
                    f"already declared in {first.file}",
                    f"rename it, or name your file {first.file.name} to replace that one",
                )


def _parse(file: Path) -> dict[str, Any]:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise TableError("catalog-limit", "the file is larger than 1 MiB", "split it")
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise TableError(
            "catalog-syntax", f"not UTF-8 at byte {error.start}", "save it as UTF-8, as TOML asks"
        ) from error
    except ValueError as error:
        raise TableError("catalog-syntax", str(error), "mend the TOML syntax there") from error
    except RecursionError as error:
        raise TableError("catalog-limit", "nested too deeply", "flatten the values") from error


def _convert(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise TableError(
            "catalog-key", str(error).replace("`$.", "`"), "docs/catalog.md lists the keys"
        ) from error
