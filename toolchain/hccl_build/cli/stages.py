"""Runs the stages that lead to a package, and shows how each one ended."""

import click

from hccl_build.cli.build import print_build_summary
from hccl_build.cli.manifests import print_validation
from hccl_build.cli.terminal import counted
from hccl_build.cli.verify import print_verification
from hccl_build.compile.build import BuildResult
from hccl_build.delivery.publish import Published
from hccl_build.pipeline.gate import Verdict, ship
from hccl_build.pipeline.package import PackageRequest
from hccl_build.pipeline.validate import Validation
from hccl_build.pipeline.verify import VerifyRequest
from hccl_build.workspace import Workspace


def run_stages(
    workspace: Workspace, request: PackageRequest, *, everything: bool = False
) -> Published:
    """Exits with status 1 if a stage fails. Without `everything`, success prints nothing."""
    for result in ship(workspace, request, everything=everything):
        match result:
            case Validation():
                print_validation(result)
            case BuildResult() if everything:
                print_build_summary(workspace, result)
            case Verdict() if everything or not result.passed:
                _print_verdict(workspace, result)
            case Published():
                return result
    click.echo("package: nothing was written, because a kernel failed verification", err=True)
    raise click.exceptions.Exit(1)


def _print_verdict(workspace: Workspace, verdict: Verdict) -> None:
    if verdict.run and not (verdict.passed and verdict.unchanged):
        print_verification(workspace, VerifyRequest(), verdict.run)
        return
    entries = counted(sum(len(kernel.entries) for kernel in verdict.kernels), "entry", "entries")
    click.echo(
        f"verify: {entries} checked on the CPU model, 0 failures; {verdict.unchanged} of "
        f"{counted(len(verdict.kernels), 'object')} had passed before, and did not change"
    )
