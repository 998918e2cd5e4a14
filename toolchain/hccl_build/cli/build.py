"""The commands that make sources and objects."""

import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import COMPILER_OPTIONS, hiding, json_option, kernel_options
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
