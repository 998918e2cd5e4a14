"""Brings objects up to date."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.compiler_output import first_error
from hccl_build.compile.cpu import RUNTIME, CpuBackend
from hccl_build.compile.job import Job
from hccl_build.compile.ninja_build import Outcome, run_ninja, write_ninja_file
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.files import write_if_changed
from hccl_build.progress import Progress, silent
from hccl_build.project import builtin_root
from hccl_build.workspace import Backend, Workspace


@dataclass(frozen=True, slots=True)
class BuildResult:
    compiled: list[str]
    up_to_date: list[str]
    warnings: list[str]  # What the compiler said of jobs that succeeded.


def build_objects(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    progress: Progress = silent,
) -> BuildResult:
    """Compiles the kernels' generated sources, and if asked the library that runs them."""
    if workspace.backend is not Backend.CPU:
        raise UserError(
            Diagnostic(
                code="unsupported-backend",
                message=f"this release cannot compile with the {workspace.backend} backend",
                help="use --backend cpu; `generate` writes the sources for the device compiler",
            )
        )
    backend = CpuBackend(workspace)
    folder = workspace.backend_dir
    by_output = {(job := backend.object_job(kernel)).output: (kernel, job) for kernel in kernels}
    object_jobs = [job for _, job in by_output.values()]
    _record_commands(folder, object_jobs)
    write_ninja_file(folder, [*backend.runtime_jobs(), *object_jobs])

    targets = [RUNTIME, *by_output] if with_runtime else list(by_output)
    outcome = run_ninja(folder, targets, workspace.jobs, progress)
    if not outcome.succeeded:
        output = outcome.failed[0] if outcome.failed else ""
        kernel_at_fault = by_output[output][0] if output in by_output else None
        raise UserError(_explain(outcome, output, kernel_at_fault, folder))

    names = {output: kernel.object_name for output, (kernel, _) in by_output.items()}
    return BuildResult(
        compiled=[name for output, name in names.items() if output in outcome.output_of],
        up_to_date=[name for output, name in names.items() if output not in outcome.output_of],
        warnings=["\n".join(lines) for job, lines in outcome.output_of.items() if job and lines],
    )


def _record_commands(folder: Path, jobs: Sequence[Job]) -> None:
    directory = str(folder.resolve())
    commands = [
        {
            "directory": directory,
            "file": job.inputs[0],
            "output": job.output,
            "arguments": job.command,
        }
        for job in jobs
    ]
    write_if_changed(folder / "compile_commands.json", json.dumps(commands, indent=2) + "\n")


def _explain(outcome: Outcome, output: str, kernel: Kernel | None, folder: Path) -> Diagnostic:
    log = folder / "failure.log"
    lines = outcome.output_of[output]
    write_if_changed(log, "\n".join(lines) + "\n")
    # Ninja repeats the command before its output.
    location, message = first_error(lines[bool(output) :], folder, builtin_root() / "toolchain")
    origin = f"the source comes from templates/{kernel.template}; " if kernel else ""
    return Diagnostic(
        code="compile-error",
        location=location,
        message=f"{message} (while building {Path(output).name or folder})",
        help=f"{origin}the compiler's whole output is in {log}",
    )
