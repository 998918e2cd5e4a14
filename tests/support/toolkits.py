"""A folder laid out as a CANN toolkit, whose compiler and linker are stand-ins."""

import os
import shutil

from support import CHECKOUT, program

CPU = f"{os.uname().machine}-linux"
HEADERS = {
    "9.x": ["asc/include/basic_api/kernel_common.h"],
    "8.x": ["ascendc/include/basic_api/kernel_operator.h"],
    "tikcfw": ["../tools/tikcpp/tikcfw/kernel_operator.h"],
}


def make_toolkit(root, layout="9.x", programs="tools/ccec_compiler/bin", compiler="ccec"):
    program("g++")
    (root / programs).mkdir(parents=True)
    for name in (compiler, "ld.lld"):
        shutil.copy(CHECKOUT / "tests/compile/stand_in.sh", root / programs / name)
    for header in [*HEADERS[layout], "ascendc/include/highlevel_api/kernel_tiling/kernel_tiling.h"]:
        (root / CPU / header).parent.mkdir(parents=True, exist_ok=True)
        (root / CPU / header).touch()
    if layout == "9.x":  # The model's headers take the place of Ascend C's.
        model = CHECKOUT / "toolchain/cpu/include"
        shutil.copytree(model, root / CPU / "asc/include", dirs_exist_ok=True)
    return root


def recorded_calls(root):
    """The calls since this was last asked."""
    log = root / "tools/ccec_compiler/bin/calls.log"
    calls = [line.split("\t") for line in log.read_text().splitlines()] if log.exists() else []
    log.unlink(missing_ok=True)
    return calls
