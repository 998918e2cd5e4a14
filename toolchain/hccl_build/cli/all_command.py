import click

from hccl_build.catalog.load import load_catalog
from hccl_build.cli.build_command import print_build_summary, run_build
from hccl_build.cli.options import workspace_options
from hccl_build.cli.package_command import run_package
from hccl_build.cli.validate_command import run_validate
from hccl_build.cli.verify_steps import VerifyRequest, run_verify
from hccl_build.workspace import Workspace


@click.command("all")
@workspace_options
def command(workspace: Workspace) -> None:
    """Validate, generate, build, verify and package.

    Nothing is packaged unless every kernel has been run and found right.
    """
    run_validate(workspace)
    kernels = load_catalog(workspace.project).kernels
    print_build_summary(workspace, run_build(workspace, kernels, with_runtime=True))
    run_verify(workspace, kernels, VerifyRequest())
    run_package(workspace)
