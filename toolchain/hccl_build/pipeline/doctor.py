"""What this machine has, of the programs that we call."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

from hccl_build import __version__
from hccl_build.compile.compiler import ask_for_tools, find_host_compiler
from hccl_build.compile.toolkit import find_toolkit
from hccl_build.diagnostics import UserError
from hccl_build.project import builtin_root
from hccl_build.workspace import Backend, Workspace

# A program, what it is for, and Debian's package of it.
OPTIONAL_PROGRAMS = (
    ("addr2line", "the callers in verify's reports", "binutils"),
    ("distcc", "--launcher distcc", "distcc"),
    ("rpmbuild", "package --format rpm", "rpm"),
    ("gpg", "package --sign", "gnupg"),
    ("mpirun", "HCCL programs with a process for each rank", "openmpi-bin"),
)


@dataclass(frozen=True, slots=True)
class Examination:
    facts: dict[str, list[str]]  # By subject.
    can_build: bool  # With the workspace's backend.


def examine(workspace: Workspace) -> Examination:
    cache = workspace.cache_dir and f"{workspace.cache_dir}, at most {workspace.cache_mib} MiB"
    facts = {
        "hccl-build": [f"{__version__}, on Python {sys.version.split()[0]}"],
        "built-in data": [str(builtin_root())],
        "jobs": [str(workspace.jobs)],
        "cache": [cache or "off"],
    }
    usable = {}
    usable[Backend.CPU], facts["cpu backend"] = _attempt(_host_compiler)
    usable[Backend.CANN], facts["cann backend"] = _attempt(lambda: _toolkit(workspace))
    for program, purpose, package in OPTIONAL_PROGRAMS:
        missing = f"not found; needed only for {purpose} (on Debian: apt-get install {package})"
        facts[program] = [shutil.which(program) or missing]
    return Examination(facts, usable[workspace.backend])


def _attempt(describe: Callable[[], tuple[bool, list[str]]]) -> tuple[bool, list[str]]:
    try:
        return describe()
    except UserError as error:
        return False, [f"{fault.message}\n{fault.help}" for fault in error.diagnostics]


def _host_compiler() -> tuple[bool, list[str]]:
    compiler = find_host_compiler()
    facts = [" ".join(compiler), ask_for_tools(compiler).version]
    trial = [*compiler, "-std=c++17", "-fsyntax-only", "-x", "c++", "-"]
    if subprocess.run(trial, input=b"#include <optional>", capture_output=True).returncode:
        return False, [*facts, "it cannot compile C++17; install a newer g++, or name one in CXX"]
    return True, facts


def _toolkit(workspace: Workspace) -> tuple[bool, list[str]]:
    toolkit = find_toolkit(workspace.cann_root)
    facts = [str(toolkit.compiler), str(toolkit.linker), toolkit.version]
    headers = toolkit.include_dirs[0]
    if not toolkit.layout:
        return False, [*facts, f"no Ascend C headers at {headers}; install the whole toolkit"]
    facts.append(f"Ascend C headers in the {toolkit.layout} layout, at {headers}")
    if toolkit.layout == "8.x":
        facts.append("objects with bound superkernel copies probably need 9.x")
    return True, facts
