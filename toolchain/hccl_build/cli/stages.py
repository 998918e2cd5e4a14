"""Runs the stages that lead to a package, and shows how each one ended."""

from hccl_build.cli.build import print_build_summary
from hccl_build.cli.verify import print_verification
from hccl_build.compile.build import BuildResult
from hccl_build.pipeline.gate import ship
from hccl_build.pipeline.package import PackageRequest, WrittenPackage
from hccl_build.pipeline.verify import VerifyRequest
from hccl_build.verify.verification import Verification
from hccl_build.workspace import Workspace


def run_stages(
    workspace: Workspace, request: PackageRequest, *, whole_catalog: bool = False
) -> WrittenPackage:
    for result in ship(workspace, request, whole_catalog=whole_catalog):
        if isinstance(result, BuildResult) and whole_catalog:
            print_build_summary(workspace, result)
        elif isinstance(result, Verification):
            print_verification(workspace, VerifyRequest(), result)
    assert isinstance(result, WrittenPackage)
    return result
