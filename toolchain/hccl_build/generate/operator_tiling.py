"""The tiling structs of an operator's kernel, from the header in which its host defines them.

The vendor's build does the same. The host's header cannot be included instead, since it needs the
rest of the operator framework.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, Location, UserError

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRUCT = re.compile(
    r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\)(.*?)\bEND_TILING_DATA_DEF", re.DOTALL
)
_FIELD = re.compile(r"\bTILING_DATA_FIELD_DEF(_ARR|_STRUCT)?\s*\(([^;\n]*)\)")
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


def operator_tiling(headers: Sequence[Path], kernel: Path) -> str:
    """C++ that declares the structs, and the one that `GET_TILING_DATA` reads in this kernel."""
    text = "\n".join(
        _COMMENT.sub(" ", header.read_text(encoding="utf-8", errors="replace"))
        for header in headers
    )
    structs: dict[str, list[_Field]] = {}
    for name, body in _STRUCT.findall(text):
        fields = [_field(kind, arguments) for kind, arguments in _FIELD.findall(body)]
        # Those that hold a tiling of the high-level API are left out, as that is not modelled.
        if all(field.type in structs for field in fields if field.is_struct):
            structs[name] = fields
    if not structs:
        raise UserError(
            Diagnostic(
                code="no-tiling-data",
                location=Location(headers[0]),
                message="this header defines no tiling data",
                help="name the host's header that has BEGIN_TILING_DATA_DEF",
            )
        )

    all_fields = [field for fields in structs.values() for field in fields]
    nested = {field.type for field in all_fields if field.is_struct}
    lines = ["#include <stdint.h>", "namespace operator_tiling {"]
    lines += _constants(text, " ".join(field.length or "" for field in all_fields))
    for name, fields in structs.items():
        members = (f"{f.type} {f.name}{f'[{f.length}]' if f.length else ''};" for f in fields)
        lines += [f"struct {'alignas(8) ' * (name in nested)}{name} {{", *members, "};"]
    lines += ["}", *(f"using operator_tiling::{name};" for name in structs)]
    return "\n".join([*lines, *_registered(text, kernel, list(structs)), ""])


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


def _registered(text: str, kernel: Path, structs: list[str]) -> list[str]:
    """A header may serve several operators. The kernel's file is named after its own."""
    entries = [entry for entry in _REGISTRATION.findall(text) if entry[2] in structs]
    stem = kernel.stem.replace("_", "").lower()
    own = [entry for entry in entries if entry[0].lower() == stem] or entries
    default = next((struct for _, key, struct in reversed(own) if not key), structs[-1])
    lines = ["#if 0"]
    for _, key, struct in own:
        if key:
            lines += [f"#elif TILING_KEY_VAR == {key}", f"using RegisteredTilingData = {struct};"]
    return [*lines, "#else", f"using RegisteredTilingData = {default};", "#endif"]
