"""The command that runs every stage."""

import click

from hccl_build.cli.options import ignore_option, verify_option, workspace_options
from hccl_build.cli.package import print_package_summary
from hccl_build.workspace import Workspace


@click.command("all")
@verify_option
@ignore_option
@workspace_options
def all_command(workspace: Workspace, verify: bool) -> None:
    """Validate, generate, build, verify and package.

    Nothing is packaged unless every kernel passes on the CPU model. With --backend cann, the model
    runs CPU objects of the same sources.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.pipeline.package import PackageRequest

    print_package_summary(run_stages(workspace, PackageRequest(verify=verify), everything=True))
