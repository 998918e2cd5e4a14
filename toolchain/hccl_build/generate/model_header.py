"""The CPU model's headers as one file, so that a package need not list their internal parts."""

import re

from hccl_build.project import builtin_root

_OWN_INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)


def model_header() -> str:
    """`kernel_operator.h`, with the macros that make a CPU object."""
    folder = builtin_root() / "toolchain/cpu/include"
    seen = set()

    def text_of(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        text = (folder / name).read_text(encoding="utf-8").replace("#pragma once\n", "")
        return _OWN_INCLUDE.sub(lambda include: text_of(include[1]), text)

    return "\n".join(["#pragma once", text_of("kernel_operator.h"), text_of("cpu_model/object.h")])
