"""The commands that make sources and objects."""

import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import (
    COMPILER_OPTIONS,
    existing_file,
    hiding,
    json_option,
    kernel_options,
    output_file,
    output_folder,
    workspace_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.compile.build import BuildResult

STATES = ("compiled", "cached", "up_to_date")


@hiding(*COMPILER_OPTIONS)
@click.command("generate")
@kernel_options
def generate_command(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    """Write each object's Ascend C source."""
    from hccl_build.pipeline.build import generate

    generate(workspace, kernels)
    click.echo(f"generate: {counted(len(kernels), 'source')} in {workspace.sources_dir}")


@click.command("build")
@kernel_options
@click.option(
    "--dry-run",
    is_flag=True,
    help="Write the sources and compile_commands.json, print the commands, and run none.",
)
@json_option
def build_command(
    workspace: Workspace, kernels: Sequence[Kernel], dry_run: bool, as_json: bool
) -> None:
    """Compile the objects that are out of date.

    The CPU backend uses the compiler that CXX names, or else g++ or clang++. The CANN backend uses
    the toolkit's.
    """
    from hccl_build.pipeline.build import build

    if dry_run:
        _print_plan(workspace, kernels, as_json)
    elif as_json:
        result = build(workspace, kernels)
        click.echo(json.dumps({state: getattr(result, state) for state in STATES}, indent=2))
    else:
        print_build_summary(workspace, build(workspace, kernels))


def _macros(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> list[tuple[str, str]]:
    macros = [(text if "=" in text else f"{text}=1").partition("=") for text in texts]
    for name, _sign, _value in macros:
        if not name.partition("(")[0].strip().isidentifier():
            raise click.BadParameter(f'"{name}" is not the name of a macro; write NAME=VALUE')
    return [(name.strip(), value) for name, _sign, value in macros]


@hiding("backend", "build_dir", "cann_root")
@click.command("cc")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=existing_file)
@click.option("-o", "--output", required=True, type=output_file, help="The program to write.")
@click.option("--soc", "soc_name", required=True, metavar="NAME", help="The chip to simulate.")
@click.option(
    "-I",
    "include_dirs",
    multiple=True,
    type=output_folder,
    help="A folder to search for headers.",
)
@click.option(
    "-D", "defines", multiple=True, callback=_macros, metavar="NAME[=VALUE]", help="A macro."
)
@click.option(
    "-L",
    "library_dirs",
    multiple=True,
    type=output_folder,
    help="A folder to search for libraries.",
)
@click.option("-l", "libraries", multiple=True, metavar="NAME", help="A library to link.")
@click.option("-g", "debug", is_flag=True, help="Build for a debugger, with -O0 -g.")
@click.option(
    "--auto-sync/--no-auto-sync",
    default=True,
    help="Assume what --cce-auto-sync inserts.  [default: on, as with the device's compiler]",
)
@workspace_options
def cc_command(workspace: Workspace, soc_name: str, **given: Any) -> None:
    """Build host code and kernels into a program that runs on the CPU model.

    Each SOURCE is a .asc or .cpp file, which may launch kernels with <<<>>>. The program checks its
    kernels as they run. What it loads is put beside it, in PROGRAM.libs.
    """
    from hccl_build.catalog.select import find_soc, soc_warnings
    from hccl_build.compile.program import ProgramRequest
    from hccl_build.pipeline.build import make_program

    for warning in soc_warnings(workspace.catalog, soc_name):
        click.echo(warning, err=True)
    make_program(workspace, ProgramRequest(soc=find_soc(workspace.catalog, soc_name), **given))


def print_build_summary(workspace: Workspace, result: "BuildResult") -> None:
    click.echo(
        f"build: {len(result.compiled)} compiled, {len(result.cached)} from the cache, "
        f"{len(result.up_to_date)} up to date, in {click.format_filename(workspace.objects_dir)}"
    )


def _print_plan(workspace: Workspace, kernels: Sequence[Kernel], as_json: bool) -> None:
    from hccl_build.pipeline.build import plan_build

    commands = plan_build(workspace, kernels)
    if as_json:
        click.echo(json.dumps({**dict.fromkeys(STATES, ()), "commands": commands}, indent=2))
    else:
        for line in [("cd", str(workspace.backend_dir.absolute())), *commands]:
            click.echo(shlex.join(line))
