import json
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


@click.command("build")
@kernel_options
@json_option
def command(workspace: Workspace, kernels: Sequence[Kernel], as_json: bool) -> None:
    """Compile the objects that are out of date.

    The CPU backend uses the compiler that CXX names, or else g++ or clang++.
    """
    result = run_build(workspace, kernels)
    if as_json:
        lists = {"compiled": result.compiled, "cached": [], "up_to_date": result.up_to_date}
        click.echo(json.dumps(lists, indent=2))
    else:
        print_build_summary(workspace, result)


def run_build(
    workspace: Workspace, kernels: Sequence[Kernel], *, with_runtime: bool = False
) -> "BuildResult":
    from hccl_build.compile.build import build_objects

    run_generate(workspace, kernels)
    with progress_bar("build") as progress:
        result = build_objects(workspace, kernels, with_runtime=with_runtime, progress=progress)
    # A warning in a shared header comes from every object; the first shows what there is to mend.
    for warning in result.warnings[:1]:
        click.echo(warning, err=True)
    return result


def print_build_summary(workspace: Workspace, result: "BuildResult") -> None:
    click.echo(
        f"build: {len(result.compiled)} compiled, {len(result.up_to_date)} up to date, "
        f"in {workspace.objects_dir}"
    )
