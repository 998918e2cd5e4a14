import click

from hccl_build.cli.build_command import print_build_summary, run_build
from hccl_build.cli.options import workspace_options
from hccl_build.cli.package_command import run_package
from hccl_build.cli.validate_command import run_validate
from hccl_build.cli.verify_steps import VerifyRequest, run_verify
from hccl_build.workspace import Backend, Workspace


@click.command("all")
@workspace_options
def command(workspace: Workspace) -> None:
    """Validate, generate, build, verify and package.

    On the CPU backend, nothing is packaged unless every kernel has been run and found right.
    Device objects are not run.
    """
    run_validate(workspace)
    kernels = workspace.catalog.kernels
    print_build_summary(workspace, run_build(workspace, kernels, with_runtime=True))
    if workspace.backend is Backend.CPU:
        run_verify(workspace, kernels, VerifyRequest())
    else:
        click.echo("verify: device objects are not run; `hccl-build verify` runs their sources")
    run_package(workspace)
