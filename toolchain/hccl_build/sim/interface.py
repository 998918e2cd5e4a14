"""The model's library, with the types and functions that `verifier/api.h` declares."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, cast

from cffi import FFI

from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.project import builtin_root

Struct: TypeAlias = dict[str, Any]
"""The fields of one of the header's structs. A list, bytes or text stands for a pointer to it."""

_loaded: list[Any] = []


@cache
def declarations(name: str = "verifier/api.h") -> FFI:
    ffi = FFI()
    ffi.cdef(_as_c(name))
    return ffi


def _as_c(name: str) -> str:
    """cffi has no preprocessor. These headers need only their own includes, and no C++."""
    header = (builtin_root() / "toolchain/cpu" / name).read_text(encoding="utf-8")
    header = re.sub(r"(?ms)^#ifdef __cplusplus$.*?^#(else|endif)$", "", header)
    header = re.sub(r'(?m)^#include "(.*)"', lambda found: _as_c(found[1]), header)
    return re.sub(r"(?m)^#.*", "", header)


def load_library(path: Path) -> Any:
    """Objects take their instructions from the first model in a process, so that one is kept."""
    if not _loaded:
        _loaded.append(open_library(declarations(), path, os.RTLD_GLOBAL | os.RTLD_NOW))
    return _loaded[0]


def open_library(ffi: FFI, path: Path, flags: int) -> Any:
    try:
        return ffi.dlopen(os.fspath(path.resolve()), flags)
    except OSError as error:
        raise UserError(
            Diagnostic(
                code="bad-runtime",
                message=f"the CPU model cannot be loaded: {error}",
                help="CXX must name a C++ compiler for this machine, such as g++ and not gcc, "
                "and the build folder must not be mounted noexec",
            )
        ) from error


def items_of(array: Any) -> list[Any]:
    """Those of a struct that has `items` and `count`."""
    return [array.items[index] for index in range(array.count)]


def text_of(pointer: Any) -> str:
    return cast(bytes, declarations().string(pointer)).decode(errors="replace")


def path_of(pointer: Any) -> Path:
    return Path(os.fsdecode(declarations().string(pointer)))
