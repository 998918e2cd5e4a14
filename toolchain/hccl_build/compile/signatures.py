"""The kernels of a CPU object and their parameters, read from the file without loading it."""

import struct
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, repeat
from pathlib import Path

from elftools.elf.elffile import ELFFile

from hccl_build.compile.outputs import ENTRY_PREFIX, exported_symbols
from hccl_build.compile.translate import find_kernels, only_code

# cpu_model::DescribedEntry, in cpu_model/object.h.
_HEAD = struct.Struct("<8xQ8xI")
_PARAMETER = struct.Struct("<III")


class ParameterKind(StrEnum):
    """In the order of cpu_model::ParameterKind. An enum has the kind of its underlying type."""

    POINTER = "pointer"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    BOOL = "bool"
    FLOAT = "float"  # `half` too.
    BFLOAT = "bfloat"
    STRUCT = "struct"


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    kind: ParameterKind
    size: int
    offset: int  # In the block of arguments.


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    export: str  # The symbol of its cpu_model::Entry.
    parameters: tuple[Parameter, ...]
    size: int  # Of the block of arguments.


def read_signatures(path: Path, source: Path | None = None) -> dict[str, Signature]:
    """An object that was made from a template holds no parameter names. Its `source` has them."""
    text = source.read_text(errors="replace") if source else ""
    written = {kernel.name: kernel.parameters for kernel in find_kernels(only_code(text))}
    signatures = {}
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        for export, symbol in exported_symbols(elf, "SHT_DYNSYM").items():
            if export.startswith(ENTRY_PREFIX):
                stream.seek(next(elf.address_offsets(symbol["st_value"])))
                signature = _decode(export, stream.read(symbol["st_size"]), written)
                signatures[signature.name] = signature
    return dict(sorted(signatures.items()))


def _decode(export: str, record: bytes, written: dict[str, list[str]]) -> Signature:
    size, count = _HEAD.unpack_from(record)
    end = _HEAD.size + count * _PARAMETER.size
    # The table has a spare row, since C++ has no empty arrays.
    name, *names = record[end + _PARAMETER.size :].rstrip(b"\0").decode().split("\n")
    if not names and len(written.get(name, ())) == count:
        names = written.get(name, [])
    rows = zip(_PARAMETER.iter_unpack(record[_HEAD.size : end]), chain(names, repeat("")))  # noqa: B905
    parameters = tuple(
        Parameter(given or f"argument {number}", list(ParameterKind)[kind], width, offset)
        for number, ((kind, width, offset), given) in enumerate(rows, 1)
    )
    return Signature(name, export, parameters, size)
