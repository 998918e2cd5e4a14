"""Finds the host's C++ compiler, and the programs that it is made of."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from hccl_build.compile.job import Command
from hccl_build.compile.state import Tools
from hccl_build.diagnostics import Diagnostic, UserError

CANDIDATES = ("g++", "clang++")

# Compilers take these as they take flags.
_PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_VARIABLES = (*_PATH_VARIABLES, "COMPILER_PATH", "GCC_EXEC_PREFIX")

_VERSION = re.compile(r"^\S.*\bversion \d.*", re.MULTILINE)
_SUBPROGRAM = re.compile(r'^ (?:"([^"]+)"|(\S+)) ', re.MULTILINE)
_SEARCHED = re.compile(r"search starts here:\n((?: .*\n)*)")
_ABSENT = re.compile(r'^ignoring nonexistent directory "(.*)"$', re.MULTILINE)


def find_host_compiler() -> Command:
    """The command in `CXX`, or else the first candidate on the path."""
    return _find("CXX")


def find_native_compiler() -> Command:
    """One whose output runs on this machine."""
    return _find("CXX_FOR_BUILD" if is_cross_compiling() else "CXX")


def is_cross_compiling() -> bool:
    return target_machine() != os.uname().machine


def target_machine() -> str:
    """What the CPU backend builds for, as `uname -m` names it. Only `CXX` can make it another."""
    with suppress(UserError):  # A build reports that.
        if os.environ.get("CXX"):
            target = re.fullmatch(r"(\w+)-\S+", _ask(find_host_compiler(), "-dumpmachine"))
            if target:
                return target[1]
    return os.uname().machine


def is_clang(compiler: Command) -> bool:
    """By its name, which may be that of a link, or follow a wrapper such as ccache."""
    names = [Path(compiler[0]).resolve().name, *(Path(word).name for word in compiler)]
    return any("clang" in name for name in names)


def sanitizer_runtimes() -> list[Path]:
    """The libraries to preload into a process that runs the debug variant of objects."""
    compiler = find_native_compiler()
    names = ["libasan.so", "libubsan.so"]
    if is_clang(compiler):
        names = [f"libclang_rt.asan-{os.uname().machine}.so"]  # It holds both.
    paths = [Path(_ask(compiler, f"-print-file-name={name}")) for name in names]
    if not all(map(Path.is_absolute, paths)):
        raise UserError(
            Diagnostic(
                code="no-compiler",
                message=f"{compiler[0]} has no {' and '.join(names)}",
                help="install its sanitizers (on Debian they come with g++, or in libclang-rt-dev)",
            )
        )
    return paths


def compiler_variables() -> list[bytes | None]:
    return [os.environb.get(name.encode()) for name in _VARIABLES]


def include_dirs_of_variables() -> list[bytes]:
    paths = filter(None, (os.environb.get(name.encode()) for name in _PATH_VARIABLES))
    return [folder or b"." for path in paths for folder in path.split(b":")]


def ask_for_tools(compiler: Command) -> Tools:
    """A driver, or a wrapper around one, can stay the same while what it runs is upgraded."""
    plan = _ask(compiler, "-###", "-shared", "-x", "c++", os.devnull)
    linker = _ask(compiler, "-print-prog-name=ld")
    names = [compiler[0], *map("".join, _SUBPROGRAM.findall(plan)), linker]
    programs = [os.fsencode(Path(found).absolute()) for found in map(shutil.which, names) if found]
    version = _VERSION.search(plan)

    search = _ask(compiler, "-E", "-v", "-x", "c++", os.devnull)
    searched = (line[1:] for lines in _SEARCHED.findall(search) for line in lines.splitlines())
    folders = list(map(os.fsencode, [*searched, *_ABSENT.findall(search)]))
    return Tools(version[0].strip() if version else Path(compiler[0]).name, programs, folders)


def _find(variable: str) -> Command:
    try:
        chosen = shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise _missing(f"{variable} cannot be read as a command: {error}", variable) from error
    for name, *arguments in [chosen] if chosen else [[name] for name in CANDIDATES]:
        if program := shutil.which(name):
            # Not resolved: clang and ccache behave as the name of the link says.
            return (str(Path(program).absolute()), *arguments)
    if chosen:
        raise _missing(f'{variable} names "{chosen[0]}", which is not a program', variable)
    raise _missing(f"neither {' nor '.join(CANDIDATES)} is on the PATH", variable)


def _ask(compiler: Command, *options: str) -> str:
    answer = subprocess.run(
        [*compiler, *options],
        env={**os.environ, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return os.fsdecode(answer.stdout).strip()


def _missing(message: str, variable: str) -> UserError:
    remedy = f"install g++ or clang++ (on Debian: apt-get install g++), or name one in {variable}"
    return UserError(Diagnostic(code="no-compiler", message=message, help=remedy))
