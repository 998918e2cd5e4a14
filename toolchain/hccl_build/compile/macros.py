"""Gives a user's macros to the compiler without breaking Ascend C's headers."""

from collections.abc import Iterable
from dataclasses import dataclass

from hccl_build.compile.job import Command


@dataclass(frozen=True, slots=True)
class Macros:
    options: Command
    texts: tuple[tuple[str, str], ...]  # The header that the options name, if they need one.


def macros_for(stem: str, defines: Iterable[tuple[str, str]], *headers: str) -> Macros:
    """A name such as `T` or `count` also stands in those headers, so it is defined after them."""
    early, late = [], []
    for name, value in defines:
        if "_" not in name and (len(name) <= 2 or not name.isupper()):
            late.append(f"#define {name} {' '.join(value.splitlines())}\n")
        else:
            early.append(f"-D{name}={value}")
    if not late:
        return Macros(tuple(early), ())
    includes = [f"#include <{header}>\n" for header in ("kernel_operator.h", *headers)]
    path = f"{stem}.macros.h"
    return Macros((*early, "-include", path), ((path, "".join([*includes, *late])),))
