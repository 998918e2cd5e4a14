"""Brings objects up to date."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.cache import Cache
from hccl_build.compile.cann import CannBackend
from hccl_build.compile.cpu import CpuBackend
from hccl_build.compile.digests import Digests
from hccl_build.compile.engine import Engine, Outcome
from hccl_build.compile.headers import link_headers, make_links
from hccl_build.compile.host_library import prepare_library
from hccl_build.compile.job import Command, Job
from hccl_build.compile.ledger import LEDGER, Ledger, Tools
from hccl_build.compile.toolkit import find_toolkit
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.files import write_if_changed
from hccl_build.memo import fingerprint, remembered
from hccl_build.progress import Progress, silent
from hccl_build.workspace import Backend, Workspace

# Compilers take these as they take flags.
_COMPILER_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX")


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildResult:
    compiled: list[str]
    cached: list[str]
    up_to_date: list[str]
    compiler: str  # Its name and version.
    messages: list[str]  # What it said of jobs that succeeded.
    warnings: list[Diagnostic]


def build_objects(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    with_library: bool = False,
    progress: Progress = silent,
) -> BuildResult:
    """Compiles the kernels' generated sources, and if asked the model or the HCCL library."""
    backend = _backend(workspace)
    kernel_jobs = [job for kernel in kernels for job in backend.kernel_jobs(kernel)]
    jobs = kernel_jobs
    if isinstance(backend, CpuBackend):
        runtime = backend.runtime_jobs() if with_runtime else []
        library = prepare_library(workspace, backend) if with_library else []
        jobs = [*dict.fromkeys([*library, *runtime]), *jobs]  # The longest first.
    headers = _lay_out(workspace, backend, jobs)

    folder = workspace.backend_dir
    cache = Cache(workspace.cache_dir, workspace.cache_mib << 20) if workspace.cache_dir else None
    with remembered(folder / LEDGER, Ledger) as ledger:
        ledger.remove_dead(folder, jobs, [kernel.name for kernel in workspace.catalog.kernels])
        digests = Digests(folder, ledger.digests)
        tools = backend.tools(ledger, digests)
        identity = _identity(tools, digests)
        engine = Engine(workspace, ledger, digests, tools=identity, headers=headers, cache=cache)
        outcome = engine.run(jobs, progress)
    if cache:
        cache.trim()
    if outcome.failures:
        from hccl_build.compile.failures import explain

        raise UserError(*explain(outcome.failures, workspace, {k.name: k for k in kernels}))
    return _result(kernels, kernel_jobs, outcome, tools, cache)


def plan_objects(workspace: Workspace, kernels: Sequence[Kernel]) -> list[Command]:
    """Prepares the backend's folder, and returns the commands of a build from nothing."""
    backend = _backend(workspace, may_be_absent=True)
    jobs = [job for kernel in kernels for job in backend.kernel_jobs(kernel)]
    _lay_out(workspace, backend, jobs)
    return [command for job in jobs for command in job.commands(workspace.launcher)]


def _backend(workspace: Workspace, *, may_be_absent: bool = False) -> CpuBackend | CannBackend:
    if workspace.backend is Backend.CPU:
        return CpuBackend()
    return CannBackend(find_toolkit(workspace.cann_root, may_be_absent=may_be_absent))


def _lay_out(
    workspace: Workspace, backend: CpuBackend | CannBackend, jobs: Sequence[Job]
) -> list[str]:
    """Makes all that the commands expect to find. Returns the project's headers."""
    folder = workspace.backend_dir
    for subfolder in {job.output.rpartition("/")[0] for job in jobs}:
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
    for job in jobs:
        if job.unit:
            write_if_changed(folder / job.inputs[0], job.unit)
    _record_commands(folder, [job for job in jobs if job.kernel])
    make_links(backend.links, folder)
    return link_headers(workspace)


def _record_commands(folder: Path, jobs: Sequence[Job]) -> None:
    directory = str(folder.resolve())
    calls = (
        {"directory": directory, "file": j.inputs[0], "output": j.output, "arguments": j.command}
        for j in jobs
    )
    lines = ",\n".join(json.dumps(call, ensure_ascii=False) for call in calls)
    write_if_changed(folder / "compile_commands.json", f"[\n{lines}\n]\n")


def _identity(tools: Tools, digests: Digests) -> bytes:
    variables = [os.environb.get(name.encode()) for name in _COMPILER_VARIABLES]
    return fingerprint(tools.version, list(map(digests.of, tools.programs)), variables)


def _result(
    kernels: Sequence[Kernel],
    jobs: Sequence[Job],
    outcome: Outcome,
    tools: Tools,
    cache: Cache | None,
) -> BuildResult:
    compiled = {job.kernel for job in jobs if job.output in outcome.ran}
    cached = {job.kernel for job in jobs if job.output in outcome.cached} - compiled
    made = compiled | cached
    return BuildResult(
        compiled=[kernel.object_name for kernel in kernels if kernel.name in compiled],
        cached=[kernel.object_name for kernel in kernels if kernel.name in cached],
        up_to_date=[kernel.object_name for kernel in kernels if kernel.name not in made],
        compiler=tools.version,
        messages=outcome.messages,
        warnings=[cache.trouble] if cache and cache.trouble else [],
    )
