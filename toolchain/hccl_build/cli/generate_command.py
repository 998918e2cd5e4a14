from collections.abc import Sequence

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.lock import hold_build_dir
from hccl_build.cli.selection import kernel_options
from hccl_build.cli.terminal import counted
from hccl_build.workspace import Workspace


@click.command("generate")
@kernel_options
def command(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    """Write each object's Ascend C source."""
    run_generate(workspace, kernels)
    click.echo(f"generate: {counted(len(kernels), 'source')} in {workspace.sources_dir}")


def run_generate(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    from hccl_build.generate.sources import generate_sources

    hold_build_dir(workspace.build_dir)
    generate_sources(workspace, kernels)
