import os
import shutil
import subprocess
import sys
from collections.abc import Callable

import click

from hccl_build import __version__
from hccl_build.cli.options import workspace_options
from hccl_build.diagnostics import UserError
from hccl_build.project import builtin_root
from hccl_build.workspace import Backend, Workspace

# A program, what it is for, and Debian's package of it.
OPTIONAL_PROGRAMS = (
    ("addr2line", "the callers in verify's reports", "binutils"),
    ("distcc", "--launcher distcc", "distcc"),
    ("dpkg-deb", "package --format deb", "dpkg"),
    ("rpmbuild", "package --format rpm", "rpm"),
    ("mpirun", "HCCL programs with a process for each rank", "openmpi-bin"),
)


@click.command("doctor")
@workspace_options
def command(workspace: Workspace) -> None:
    """Show the compilers, toolkit and optional programs that were found, and what to install.

    The exit status is 1 if the chosen backend cannot build.
    """
    _show("hccl-build", f"{__version__}, on Python {sys.version.split()[0]}")
    _show("built-in data", str(builtin_root()))
    _show("jobs", str(workspace.jobs))
    cache = workspace.cache_dir and f"{workspace.cache_dir}, at most {workspace.cache_mib} MiB"
    _show("cache", cache or "off")
    usable = {
        Backend.CPU: _examine("cpu backend", _host_compiler),
        Backend.CANN: _examine("cann backend", lambda: _toolkit(workspace)),
    }
    for program, purpose, package in OPTIONAL_PROGRAMS:
        missing = f"not found; needed only for {purpose} (on Debian: apt-get install {package})"
        _show(program, shutil.which(program) or missing)
    if not usable[workspace.backend]:
        raise click.exceptions.Exit(1)


def _examine(subject: str, describe: Callable[[], tuple[bool, list[str]]]) -> bool:
    try:
        usable, facts = describe()
    except UserError as error:
        usable, facts = False, [f"{fault.message}\n{fault.help}" for fault in error.diagnostics]
    _show(subject, *facts)
    return usable


def _host_compiler() -> tuple[bool, list[str]]:
    from hccl_build.compile.compiler import ask_for_tools, find_host_compiler

    compiler = find_host_compiler()
    facts = [" ".join(compiler), ask_for_tools(compiler).version]
    trial = [*compiler, "-std=c++17", "-fsyntax-only", "-x", "c++", "-"]
    if subprocess.run(trial, input=b"#include <optional>", capture_output=True).returncode:
        return False, [*facts, "it cannot compile C++17; install a newer g++, or name one in CXX"]
    return True, facts


def _toolkit(workspace: Workspace) -> tuple[bool, list[str]]:
    from hccl_build.compile.toolkit import find_toolkit

    toolkit = find_toolkit(workspace.cann_root)
    facts = [str(toolkit.compiler), str(toolkit.linker), toolkit.version]
    headers = toolkit.include_dirs[0]
    if not toolkit.layout:
        return False, [*facts, f"no Ascend C headers at {headers}; install the whole toolkit"]
    facts.append(f"Ascend C headers in the {toolkit.layout} layout, at {headers}")
    if toolkit.layout == "8.x":
        facts.append("objects with bound superkernel copies probably need 9.x")
    return True, facts


def _show(subject: str, *facts: str) -> None:
    text = click.format_filename(os.fsencode("\n".join(facts)))
    for line in text.splitlines():
        click.echo(f"{subject:14}{line}")
        subject = ""
