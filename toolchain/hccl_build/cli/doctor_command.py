import os
import shutil
import sys
from collections.abc import Callable, Iterator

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


def _examine(subject: str, describe: Callable[[], Iterator[str]]) -> bool:
    try:
        _show(subject, *describe())
    except UserError as error:
        _show(subject, *(f"{fault.message}\n{fault.help}" for fault in error.diagnostics))
        return False
    return True


def _host_compiler() -> Iterator[str]:
    from hccl_build.compile.compiler import ask_for_tools, find_host_compiler

    compiler = find_host_compiler()
    yield " ".join(compiler)
    yield ask_for_tools(compiler).version


def _toolkit(workspace: Workspace) -> Iterator[str]:
    from hccl_build.compile.toolkit import find_toolkit

    toolkit = find_toolkit(workspace.cann_root)
    yield from map(str, (toolkit.compiler, toolkit.linker, toolkit.version))
    if toolkit.layout:
        yield f"Ascend C headers in the {toolkit.layout} layout, at {toolkit.include_dirs[0]}"
    else:
        yield f"no Ascend C headers at {toolkit.include_dirs[0]}; install the whole toolkit"
    if toolkit.layout == "8.x":
        yield "objects with bound superkernel copies probably need 9.x"


def _show(subject: str, *facts: str) -> None:
    text = click.format_filename(os.fsencode("\n".join(facts)))
    for line in text.splitlines():
        click.echo(f"{subject:14}{line}")
        subject = ""
