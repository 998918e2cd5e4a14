"""From kernels to sources and objects."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hccl_build.catalog.model import Kernel
from hccl_build.compile.build import BuildResult, build_objects, plan_objects
from hccl_build.compile.engine import Meanwhile
from hccl_build.compile.job import Command
from hccl_build.diagnostics import UsageError
from hccl_build.generate.sources import generate_sources
from hccl_build.outputs import OutputFile, check_outputs
from hccl_build.workspace import Backend, Workspace

if TYPE_CHECKING:
    from hccl_build.compile.program import ProgramRequest


def generate(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    workspace.lock()
    generate_sources(workspace, kernels)


def build(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    with_library: bool = False,
    meanwhile: Meanwhile = None,
) -> BuildResult:
    generate(workspace, kernels)
    with workspace.reporter.progress("build") as progress:
        result = build_objects(
            workspace,
            kernels,
            with_runtime=with_runtime,
            with_library=with_library,
            progress=progress,
            meanwhile=meanwhile,
        )
    # A warning in a shared header comes from every object; the first shows what there is to fix.
    workspace.reporter.warn(*result.messages[:1], *result.warnings)
    return result


def plan_build(workspace: Workspace, kernels: Sequence[Kernel]) -> list[Command]:
    """The commands of a build from nothing. None of them is run."""
    workspace.lock()
    generate_sources(workspace, kernels, prune=False)
    return plan_objects(workspace, kernels)


def make_program(workspace: Workspace, request: "ProgramRequest") -> None:
    from hccl_build.compile.program import build_program

    if workspace.backend is not Backend.CPU:
        raise UsageError("cc builds for the CPU model only; for the device, use CANN's bisheng")
    if request.output.exists() and not request.output.is_file():
        raise UsageError(f"-o {request.output} is not a plain file; give another path")
    output = OutputFile("-o", request.output, "a program", _is_program)
    check_outputs([output], [*request.sources, *workspace.project.input_folders])
    workspace.reporter.warn(*build_program(workspace, request))


def _is_program(head: bytes) -> bool:
    """Unlike an object or a library, it names its dynamic loader."""
    return head.startswith(b"\x7fELF") and b"/ld-" in head[:4096]
