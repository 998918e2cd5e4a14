"""From kernels to sources and objects."""

from collections.abc import Sequence

from hccl_build.catalog.model import Kernel
from hccl_build.compile.build import BuildResult, build_objects, plan_objects
from hccl_build.compile.job import Command
from hccl_build.generate.sources import generate_sources
from hccl_build.workspace import Workspace


def generate(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    workspace.lock()
    generate_sources(workspace, kernels)


def build(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    with_library: bool = False,
) -> BuildResult:
    generate(workspace, kernels)
    with workspace.reporter.progress("build") as progress:
        result = build_objects(
            workspace,
            kernels,
            with_runtime=with_runtime,
            with_library=with_library,
            progress=progress,
        )
    # A warning in a shared header comes from every object; the first shows what there is to fix.
    workspace.reporter.warn(*result.messages[:1], *result.warnings)
    return result


def plan_build(workspace: Workspace, kernels: Sequence[Kernel]) -> list[Command]:
    """The commands of a build from nothing. None of them is run."""
    workspace.lock()
    generate_sources(workspace, kernels, prune=False)
    return plan_objects(workspace, kernels)
