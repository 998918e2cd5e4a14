import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.generate_command import run_generate
from hccl_build.cli.options import json_option
from hccl_build.cli.selection import kernel_options
from hccl_build.cli.terminal import progress_bar
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.compile.build import BuildResult

STATES = ("compiled", "cached", "up_to_date")


@click.command("build")
@kernel_options
@click.option(
    "--dry-run",
    is_flag=True,
    help="Write the sources and compile_commands.json, print the commands, and run none.",
)
@json_option
def command(workspace: Workspace, kernels: Sequence[Kernel], dry_run: bool, as_json: bool) -> None:
    """Compile the objects that are out of date.

    The CPU backend uses the compiler that CXX names, or else g++ or clang++. The CANN backend uses
    the toolkit's.
    """
    if dry_run:
        _print_plan(workspace, kernels, as_json)
    elif as_json:
        result = run_build(workspace, kernels)
        click.echo(json.dumps({state: getattr(result, state) for state in STATES}, indent=2))
    else:
        print_build_summary(workspace, run_build(workspace, kernels))


def run_build(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    with_library: bool = False,
) -> "BuildResult":
    from hccl_build.compile.build import build_objects

    run_generate(workspace, kernels)
    with progress_bar("build") as progress:
        result = build_objects(
            workspace,
            kernels,
            with_runtime=with_runtime,
            with_library=with_library,
            progress=progress,
        )
    # A warning in a shared header comes from every object; the first shows what there is to mend.
    for warning in [*result.messages[:1], *result.warnings]:
        click.echo(warning, err=True)
    return result


def print_build_summary(workspace: Workspace, result: "BuildResult") -> None:
    click.echo(
        f"build: {len(result.compiled)} compiled, {len(result.cached)} from the cache, "
        f"{len(result.up_to_date)} up to date, in {click.format_filename(workspace.objects_dir)}"
    )


def _print_plan(workspace: Workspace, kernels: Sequence[Kernel], as_json: bool) -> None:
    from hccl_build.compile.build import plan_objects

    run_generate(workspace, kernels)
    commands = plan_objects(workspace, kernels)
    if as_json:
        click.echo(json.dumps({**dict.fromkeys(STATES, ()), "commands": commands}, indent=2))
    else:
        for line in [("cd", str(workspace.backend_dir.absolute())), *commands]:
            click.echo(shlex.join(line))
