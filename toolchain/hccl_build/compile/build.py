"""Brings a catalog's objects up to date."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from hccl_build.build_folder import BuildFolder
from hccl_build.catalog.model import Kernel
from hccl_build.compile.cann import CannBackend
from hccl_build.compile.compiler import is_cross_compiling
from hccl_build.compile.cpu import CpuBackend
from hccl_build.compile.digests import Digests
from hccl_build.compile.engine import Engine, JobResults, Meanwhile
from hccl_build.compile.headers import PROJECT, header_links, project_root
from hccl_build.compile.host_library import library_jobs
from hccl_build.compile.job import Command, Job
from hccl_build.compile.state import STATE, BuildState
from hccl_build.compile.toolkit import find_toolkit
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.generate.library import generate_library
from hccl_build.memo import remembered
from hccl_build.old_build_folder import OBSOLETE
from hccl_build.progress import Progress, silent
from hccl_build.workspace import Backend, Variant, Workspace

AnyBackend: TypeAlias = CpuBackend | CannBackend

_FAILURE_LOG = "failure.log"


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildResult:
    compiled: list[str]
    cached: list[str]
    up_to_date: list[str]
    compiler: str  # Its name and version.
    messages: list[str]  # What it said of jobs that succeeded.
    warnings: list[Diagnostic]


def model_workspace(workspace: Workspace) -> Workspace:
    """The workspace in which the same sources are built for the model, to run on this machine."""
    variant = workspace.variant or (Variant.NATIVE if is_cross_compiling() else None)
    if (workspace.backend, workspace.variant) == (Backend.CPU, variant):
        return workspace
    return replace(workspace, backend=Backend.CPU, variant=variant, launcher=())


def build_objects(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    with_runtime: bool = False,
    with_library: bool = False,
    with_host_headers: bool = False,
    progress: Progress = silent,
    meanwhile: Meanwhile = None,
) -> BuildResult:
    """Compiles the kernels' sources, and if asked the model or the HCCL library."""
    backend = _backend(workspace)
    jobs = kernel_jobs = _kernel_jobs(backend, kernels)
    if isinstance(backend, CpuBackend):
        runtime = backend.runtime_jobs() if with_runtime else []
        library = library_jobs(backend) if with_library else []
        jobs = [*dict.fromkeys([*library, *runtime]), *jobs]  # The longest first.
        if with_library or with_host_headers or any(kernel.source for kernel in kernels):
            generate_library(workspace)
    folder = _lay_out(workspace, backend, kernels, jobs, prune=True)
    results = run_jobs(workspace, backend, jobs, progress, meanwhile)
    if results.failures:
        from hccl_build.compile.failures import explain, transcript

        log = f"{workspace.backend_dir.name}/{_FAILURE_LOG}"
        folder.write(_group(workspace, "log"), {log: transcript(results.failures, workspace)})
        raise UserError(*explain(results.failures, workspace, kernels, folder.root / log))
    return _result(kernels, kernel_jobs, results)


def plan_objects(workspace: Workspace, kernels: Sequence[Kernel]) -> list[Command]:
    """Prepares the backend's folder, and returns the commands of a build from nothing."""
    backend = _backend(workspace, may_be_absent=True)
    jobs = _kernel_jobs(backend, kernels)
    if isinstance(backend, CpuBackend) and any(kernel.source for kernel in kernels):
        generate_library(workspace)
    _lay_out(workspace, backend, kernels, jobs, prune=False)
    return [command for job in jobs for command in job.commands(workspace.launcher)]


def run_jobs(
    workspace: Workspace,
    backend: AnyBackend,
    jobs: Sequence[Job],
    progress: Progress = silent,
    meanwhile: Meanwhile = None,
) -> JobResults:
    with remembered(workspace.backend_dir / STATE, BuildState) as state:
        digests = Digests(workspace.backend_dir, state.digests)
        engine = Engine(workspace, state, digests, backend.tools(state, digests))
        return engine.run(jobs, progress, meanwhile)


def _kernel_jobs(backend: AnyBackend, kernels: Sequence[Kernel]) -> list[Job]:
    """A job that several kernels need is there once."""
    return list({job.output: job for k in kernels for job in backend.kernel_jobs(k)}.values())


def _backend(workspace: Workspace, *, may_be_absent: bool = False) -> AnyBackend:
    if workspace.backend is Backend.CPU:
        return CpuBackend(workspace)
    toolkit = find_toolkit(workspace.cann_root, may_be_absent=may_be_absent)
    return CannBackend(toolkit, workspace.project)


def _lay_out(
    workspace: Workspace,
    backend: AnyBackend,
    kernels: Sequence[Kernel],
    jobs: Sequence[Job],
    *,
    prune: bool,
) -> BuildFolder:
    """Makes all that the commands expect to find, and claims all that they will write."""
    folder = BuildFolder(workspace.build_dir)
    top = workspace.backend_dir.name
    jobs = [*jobs, *{job.precompile for job in jobs if job.precompile}]
    links = header_links(workspace) | backend.links
    if any(kernel.source or kernel.include_dirs for kernel in kernels):
        folder.link(top, {f"{top}/{PROJECT}": project_root(workspace.project)})
    links = {f"{top}/{name}": target for name, target in links.items()}
    groups = {
        f"{top}/{name}": _group(workspace, f"kernel {job.kernel}") if job.kernel else top
        for job in jobs
        for name in job.files
    }
    folder.claim(groups)
    if prune:
        keep = {_group(workspace, "links"): links, _group(workspace, "log"): {}, OBSOLETE: {}}
        folder.prune(keep | _needed_by_kernels(workspace, folder, groups) if kernels else keep)
    folder.link(_group(workspace, "links"), links)
    for subfolder in {job.output.rpartition("/")[0] for job in jobs}:
        (workspace.backend_dir / subfolder).mkdir(parents=True, exist_ok=True)
    for name, text in ((f"{top}/{name}", text) for job in jobs for name, text in job.texts):
        folder.write(groups[name], {name: text})
    if kernels:
        folder.write(top, {f"{top}/compile_commands.json": _compilation_database(workspace, jobs)})
    return folder


def _group(workspace: Workspace, name: str) -> str:
    return f"{workspace.backend_dir.name} {name}"


def _needed_by_kernels(
    workspace: Workspace, folder: BuildFolder, groups: dict[str, str]
) -> dict[str, set[str]]:
    """Nothing of a kernel that is gone, and of one that is being built, only its jobs' files."""
    prefix = _group(workspace, "kernel ")
    alive = {prefix + kernel.name for kernel in workspace.catalog.kernels}
    needed: dict[str, set[str]] = {group: set() for group in folder.groups() - alive}
    for name, group in groups.items():
        needed.setdefault(group, set()).add(name)
    return {group: names for group, names in needed.items() if group.startswith(prefix)}


def _compilation_database(workspace: Workspace, jobs: Sequence[Job]) -> str:
    directory = str(workspace.backend_dir.resolve())
    calls = (
        {"directory": directory, "file": j.inputs[0], "output": j.output, "arguments": j.command}
        for j in jobs
        if j.kernel
    )
    lines = ",\n".join(json.dumps(call, ensure_ascii=False) for call in calls)
    return f"[\n{lines}\n]\n"


def _result(kernels: Sequence[Kernel], jobs: Sequence[Job], results: JobResults) -> BuildResult:
    compiled = {job.kernel for job in jobs if job.output in results.ran}
    cached = {job.kernel for job in jobs if job.output in results.cached} - compiled
    made = compiled | cached
    return BuildResult(
        compiled=[kernel.object_name for kernel in kernels if kernel.name in compiled],
        cached=[kernel.object_name for kernel in kernels if kernel.name in cached],
        up_to_date=[kernel.object_name for kernel in kernels if kernel.name not in made],
        compiler=results.compiler,
        messages=results.messages,
        warnings=results.warnings,
    )
