"""Reads users' TOML files into typed tables, and collects what is wrong with them."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean

MAX_FILE_BYTES = 1 << 20

T = TypeVar("T")


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class TableError(Exception):
    """A mistake in the table at hand. `Faults.within` adds the file and key."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message)
        self.code = code
        self.remedy = remedy


class Faults:
    """Collects mistakes, so that one run reports all that do not follow from each other."""

    def __init__(self) -> None:
        self._diagnostics: list[Diagnostic] = []

    @contextmanager
    def within(self, file: Path, key: str | None = None) -> Iterator[None]:
        try:
            yield
        except TableError as error:
            self._diagnostics.append(
                Diagnostic(
                    code=error.code,
                    message=f"{key}: {error}" if key else str(error),
                    help=error.remedy,
                    location=Location(file),
                )
            )

    def raise_any(self) -> None:
        if self._diagnostics:
            raise UserError(*self._diagnostics)


def read_toml(file: Path, known_format: int) -> dict[str, Any]:
    """The file's content, less its `format` key, which may be left out."""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise TableError("too-large", "the file is larger than 1 MiB", "split it")
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise TableError(
            "malformed-toml", f"not UTF-8 at byte {error.start}", "save it as UTF-8, as TOML asks"
        ) from error
    except ValueError as error:
        raise TableError("malformed-toml", str(error), "mend the TOML syntax there") from error
    except RecursionError as error:
        raise TableError("too-large", "nested too deeply", "flatten the values") from error
    if (found := document.pop("format", known_format)) != known_format:
        raise TableError(
            "unknown-format",
            f"format {found!r} is not one that this release reads",
            f"write format = {known_format}, or use a newer hccl-build",
        )
    return document


def convert(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        message = str(error)
        raise TableError("bad-key", message.replace("`$.", "`"), _remedy(message, shape)) from error


def _remedy(message: str, shape: object) -> str:
    complaint, _, path = message.partition(" - at `$")
    if not (about := re.search(r"(unknown|missing required) field `(.*)`", complaint, re.DOTALL)):
        return "give a value of that kind"
    if about[1] != "unknown":
        return f"add {about[2]}"
    for key in re.findall(r"\.(\w+)", path):
        shape = get_type_hints(next(_tables_in(shape)))[key]
    keys = next(_tables_in(shape)).__struct_fields__
    return did_you_mean(about[2], keys, otherwise=f"the keys are {', '.join(keys)}")


def _tables_in(shape: object) -> Iterator[type[Table]]:
    if isinstance(shape, type) and issubclass(shape, Table):
        yield shape
    for inner in get_args(shape):
        yield from _tables_in(inner)
