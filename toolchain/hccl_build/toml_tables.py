"""Reads users' TOML files into typed tables, and collects what is wrong with them."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean
from hccl_build.toml_lines import KeyPath, Lines

MAX_FILE_BYTES = 1 << 20
MAX_KEY_PARTS = 32  # tomllib's time and memory grow with the square of their number.

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_PARTS}}}")
# msgspec's messages write a dict's key as [...], and use JSON's and Python's names for types.
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_TOML_TYPES = {"object": "table", "str": "string", "int": "integer", " | null": ""}
_TYPE_NAME = re.compile(r"\b(object|str|int| \| null)\b")

T = TypeVar("T")


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class TableError(Exception):
    """A mistake in the table at hand. `Faults.within` adds the file, the key and the line."""

    def __init__(
        self, code: str, message: str, remedy: str, *, at: KeyPath = (), value: str | None = None
    ) -> None:
        """`at` leads from the table to the faulty key, and `value` is the faulty text below it."""
        super().__init__(message)
        self.code = code
        self.remedy = remedy
        self.at = at
        self.value = value


class _TextError(TableError):
    """A mistake that keeps a file from being parsed, and so has a line but no key."""

    def __init__(self, code: str, message: str, remedy: str, line: int) -> None:
        super().__init__(code, message, remedy)
        self.line = line


class Faults:
    """Collects mistakes, so that one run reports all that do not follow from each other."""

    def __init__(self) -> None:
        self._diagnostics: list[Diagnostic] = []
        self._texts: dict[Path, str] = {}
        self._lines = cache(lambda file: Lines(self._texts.get(file, "")))

    def read_toml(self, file: Path, known_format: int) -> dict[str, Any]:
        """The file's content, without its `format` key, which may be left out."""
        text = _read_text(file)
        document = _parse(text)
        self._texts[file] = text
        if (found := document.pop("format", known_format)) != known_format:
            raise TableError(
                "unknown-format",
                f"format {found!r} is not one that this release reads",
                f"write format = {known_format}, or use a newer hccl-build",
                at=("format",),
            )
        return document

    @contextmanager
    def within(self, file: Path, path: KeyPath = (), label: str | None = None) -> Iterator[None]:
        """Records a mistake in the table at `path`, which messages call `label` if there is one."""
        try:
            yield
        except TableError as error:
            label = ".".join(map(str, path)) if label is None else label
            if isinstance(error, _TextError):
                location = Location(file, error.line)
            else:
                location = self.locate(file, (*path, *error.at), error.value)
            self._diagnostics.append(
                Diagnostic(
                    code=error.code,
                    message=f"{label}: {error}" if label else str(error),
                    help=error.remedy,
                    location=location,
                )
            )

    def locate(self, file: Path, path: KeyPath, value: str | None = None) -> Location:
        """It has a line only if `read_toml` has read the file."""
        return Location(file, self._lines(file).find(path, value))

    def raise_any(self) -> None:
        if self._diagnostics:
            raise UserError(*self._diagnostics)


def _read_text(file: Path) -> str:
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise TableError("too-large", "the file is larger than 1 MiB", "split it")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        message, remedy = f"not UTF-8 at byte {error.start}", "save it as UTF-8, as TOML asks"
        line = content.count(b"\n", 0, error.start) + 1
        raise _TextError("malformed-toml", message, remedy, line) from error


def _parse(text: str) -> dict[str, Any]:
    if key := _LONG_KEY.search(text):
        message = f"a key has more than {MAX_KEY_PARTS} parts"
        raise _TextError("too-large", message, "shorten it", text.count("\n", 0, key.start()) + 1)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        raise _TextError("malformed-toml", str(error), "fix the TOML syntax there", line) from error
    except RecursionError as error:
        raise TableError("too-large", "nested too deeply", "flatten the values") from error


def convert(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        complaint, _, place = str(error).partition(" - at `$")
        where = f" in `{place.lstrip('.')}" if place else ""
        at: KeyPath = tuple(
            key or int(index) for key, index in _STEP.findall(place.split("[...]")[0])
        )
        if field := re.search(r"unknown field `(.*)`", complaint, re.DOTALL):
            message = f"there is no key `{field[1]}`{where}"
            remedy = _other_keys(field[1], shape, re.findall(r"\.(\w+)", place))
            at += (field[1],)
        elif field := re.search(r"missing required field `(.*)`", complaint):
            message, remedy = f"the key `{field[1]}` is missing{where}", f"add {field[1]}"
        else:
            message = _TYPE_NAME.sub(lambda name: _TOML_TYPES[name[0]], complaint)
            message = message.replace("`$.", "`") + where
            remedy = "give a value of the expected kind"
        raise TableError("bad-key", message[0].lower() + message[1:], remedy, at=at) from error


def _other_keys(unknown: str, shape: object, path: list[str]) -> str:
    for key in path:
        shape = get_type_hints(next(_tables_in(shape)))[key]
    keys = next(_tables_in(shape)).__struct_fields__
    return did_you_mean(unknown, keys, otherwise=f"the keys are {', '.join(keys)}")


def _tables_in(shape: object) -> Iterator[type[Table]]:
    if isinstance(shape, type) and issubclass(shape, Table):
        yield shape
    for inner in get_args(shape):
        yield from _tables_in(inner)
