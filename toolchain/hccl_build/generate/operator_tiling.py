"""The tiling structs of an operator's kernel, from the header in which its host defines them.

The vendor's build does the same. The host's header cannot be included instead, since it needs the
rest of the operator framework.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, Location, UserError

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRUCT = re.compile(
    r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\)(.*?)\bEND_TILING_DATA_DEF", re.DOTALL
)
_FIELD = re.compile(r"\bTILING_DATA_FIELD_DEF(_ARR|_STRUCT)?\s*\(((?:[^()]|\([^()]*\))*)\)")
_CONSTANT = re.compile(r"\bconst(?:expr)?\s+\w+\s+(\w+)\s*=([^;]+);|#define\s+(\w+)[ \t]+(\d+)")
_REGISTRATION = re.compile(
    r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+?)(?:_(\d+))?\s*,\s*(\w+)\s*\)"
)


@dataclass(frozen=True, slots=True)
class _Field:
    type: str
    name: str
    length: str | None
    is_struct: bool

    def __str__(self) -> str:
        return f"{self.type} {self.name}{f'[{self.length}]' if self.length else ''};"


def operator_tiling(headers: Sequence[Path], kernel: Path) -> str:
    """C++ that declares the structs, and the one that `GET_TILING_DATA` reads in this kernel."""
    texts = {header: _without_comments(header) for header in headers}
    structs = {name: fields for each in texts.items() for name, fields in _structs(*each)}
    if not structs:
        raise _error(
            Location(headers[0]),
            "this header defines no tiling data",
            "name the host's header that has BEGIN_TILING_DATA_DEF",
        )

    text = "\n".join(texts.values())
    all_fields = [field for fields in structs.values() for field in fields]
    nested = {field.type for field in all_fields if field.is_struct}
    lines = ["#include <stdint.h>", "namespace operator_tiling {"]
    lines += _constants(text, " ".join(field.length or "" for field in all_fields))
    complete: set[str] = set()
    for name, fields in structs.items():
        if not all(field.type in complete for field in fields if field.is_struct):
            lines.append(f"struct {name};  // It holds a tiling that is not modelled.")
            continue
        complete.add(name)
        lines += [f"struct {'alignas(8) ' * (name in nested)}{name} {{", *map(str, fields), "};"]
    lines += ["}", *(f"using operator_tiling::{name};" for name in structs)]
    return "\n".join([*lines, *_registered(text, kernel), ""])


def _without_comments(header: Path) -> str:
    """Each line keeps its number."""
    text = header.read_text(encoding="utf-8", errors="replace")
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def _structs(header: Path, text: str) -> Iterator[tuple[str, list[_Field]]]:
    for struct in _STRUCT.finditer(text):
        name, body = struct.groups()
        if rest := _FIELD.sub("", body).replace(";", " ").split():
            raise _error(
                Location(header, text.count("\n", 0, struct.start()) + 1),
                f'the layout of {name} depends on "{rest[0]}"',
                "only TILING_DATA_FIELD_DEF and its forms for arrays and structs can be read",
            )
        yield name, [_field(kind, arguments) for kind, arguments in _FIELD.findall(body)]


def _field(kind: str, arguments: str) -> _Field:
    type_, *length, name = (argument.strip() for argument in arguments.split(","))
    return _Field(type_, name, ",".join(length) or None, kind == "_STRUCT")


def _constants(text: str, lengths: str) -> list[str]:
    """Those that the lengths of arrays need, in the header's order."""
    lines: list[str] = []
    needed = set(re.findall(r"\w+", lengths))
    for name, value, macro, number in reversed(_CONSTANT.findall(text)):
        if (name or macro) in needed:
            needed = needed - {name or macro} | set(re.findall(r"\w+", value))
            lines.insert(0, f"constexpr int64_t {name or macro} = {value or number};")
    return lines


def _registered(text: str, kernel: Path) -> list[str]:
    """A header may serve several operators. The kernel's file is named after its own."""
    entries = _REGISTRATION.findall(text)
    stem = kernel.stem.replace("_", "").lower()
    own = [entry for entry in entries if entry[0].lower() == stem]
    # The name of a struct and "Op" registers a part of another struct.
    own = own or [entry for entry in entries if not entry[0].endswith("Op")]
    lines = ["#if 0"]
    for _, key, struct in own:
        if key:
            lines += [f"#elif TILING_KEY_VAR == {key}", f"using RegisteredTilingData = {struct};"]
    if len(defaults := {struct for _, key, struct in own if not key}) == 1:
        lines += ["#else", f"using RegisteredTilingData = {defaults.pop()};"]
    return [*lines, "#endif"]


def _error(location: Location, message: str, remedy: str) -> UserError:
    return UserError(
        Diagnostic(code="bad-tiling-header", location=location, message=message, help=remedy)
    )
