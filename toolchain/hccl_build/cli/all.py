"""The command that runs every stage."""

import click

from hccl_build.cli.manifests import print_validation
from hccl_build.cli.options import workspace_options
from hccl_build.cli.package import print_package_summary
from hccl_build.delivery.supplies import Supplies
from hccl_build.manifest.plan import TargetRequest
from hccl_build.workspace import Backend, Workspace


@click.command("all")
@workspace_options
def all_command(workspace: Workspace) -> None:
    """Validate, generate, build, verify and package.

    On the CPU backend, nothing is packaged unless every kernel has been run and found right.
    Device objects are not run.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.pipeline.package import PackageRequest
    from hccl_build.pipeline.validate import validate

    print_validation(validate(workspace, (), TargetRequest(), Supplies()))
    written = run_stages(workspace, PackageRequest(), whole_catalog=True)
    if workspace.backend is not Backend.CPU:
        click.echo("verify: device objects are not run; `hccl-build verify` runs their sources")
    print_package_summary(written)
