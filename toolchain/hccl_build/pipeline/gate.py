"""Joins the stages that lead to a package, so that what ships is what passed."""

from collections.abc import Iterator
from typing import TypeAlias

from hccl_build.compile.build import BuildResult
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.pipeline.build import build
from hccl_build.pipeline.package import PackageRequest, WrittenPackage, prepare, write
from hccl_build.pipeline.verify import verify_built
from hccl_build.verify.verification import Verification
from hccl_build.workspace import Backend, Workspace

StageResult: TypeAlias = BuildResult | Verification | WrittenPackage


def ship(
    workspace: Workspace, request: PackageRequest, *, whole_catalog: bool = False
) -> Iterator[StageResult]:
    """Yields the result of each stage as it ends. The last is the package.

    With `whole_catalog`, kernels that the package does not hold are built and verified too.
    """
    prepared = prepare(workspace, request)
    kernels = workspace.catalog.kernels if whole_catalog else prepared.order.kernels
    verifying = whole_catalog and workspace.backend is Backend.CPU
    compiler = None
    if kernels:
        with_library = prepared.order.with_library
        yield (
            built := build(workspace, kernels, with_runtime=verifying, with_library=with_library)
        )
        compiler = built.compiler
    if verifying:
        yield (verification := verify_built(workspace, kernels))
        if verification.failures:
            raise UserError(
                Diagnostic(
                    code="verification-failed",
                    message="a kernel failed verification, so no package was written",
                    help="fix the failures above",
                )
            )
    yield write(workspace, prepared, compiler)
