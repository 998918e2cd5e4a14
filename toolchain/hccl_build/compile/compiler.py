"""Finds the host's C++ compiler."""

import os
import shlex
import shutil
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, UserError

CANDIDATES = ("g++", "clang++")


def find_host_compiler() -> tuple[str, ...]:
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


def _missing(message: str) -> UserError:
    return UserError(
        Diagnostic(
            code="no-compiler",
            message=message,
            help="install g++ or clang++ (on Debian: apt-get install g++), or name one in CXX",
        )
    )
