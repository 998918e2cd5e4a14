"""Finds the host's C++ compiler, and the programs that it is made of."""

import os
import re
import shlex
import shutil
from pathlib import Path

from hccl_build.compile.job import Command
from hccl_build.compile.ledger import Tools
from hccl_build.diagnostics import Diagnostic, UserError

CANDIDATES = ("g++", "clang++")

_VERSION = re.compile(r"^\S.*\bversion \d.*", re.MULTILINE)
_SUBPROGRAM = re.compile(r'^ (?:"([^"]+)"|(\S+)) ', re.MULTILINE)


def find_host_compiler() -> Command:
    """The command in `CXX`, or else the first candidate on the path."""
    try:
        chosen = shlex.split(os.environ.get("CXX", ""))
    except ValueError as error:
        raise _missing(f"CXX cannot be read as a command: {error}") from error
    for name, *arguments in [chosen] if chosen else [[name] for name in CANDIDATES]:
        if program := shutil.which(name):
            # Not resolved: clang and ccache behave as the name of the link says.
            return (str(Path(program).absolute()), *arguments)
    if chosen:
        raise _missing(f'CXX names "{chosen[0]}", which is not a program')
    raise _missing(f"neither {' nor '.join(CANDIDATES)} is on the PATH")


def ask_for_tools(compiler: Command) -> Tools:
    """A driver, or a wrapper around one, can stay the same while what it runs is upgraded."""
    import subprocess

    plan = subprocess.run(
        [*compiler, "-###", "-shared", "-x", "c++", os.devnull],
        env={**os.environ, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    ).stderr
    names = [compiler[0], *map("".join, _SUBPROGRAM.findall(plan)), "ld"]
    programs = [os.fsencode(Path(found).absolute()) for found in map(shutil.which, names) if found]
    version = _VERSION.search(plan)
    return Tools(version[0].strip() if version else Path(compiler[0]).name, programs)


def _missing(message: str) -> UserError:
    return UserError(
        Diagnostic(
            code="no-compiler",
            message=message,
            help="install g++ or clang++ (on Debian: apt-get install g++), or name one in CXX",
        )
    )
