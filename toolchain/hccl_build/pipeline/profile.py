"""From kernels to what their cases cost, and to the reports of that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build.capacity import usable_memory
from hccl_build.catalog.model import Kernel
from hccl_build.catalog.select import find_soc
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.files import write_if_changed
from hccl_build.outputs import OutputFile, check_outputs
from hccl_build.pipeline.verify import DEFAULT_TIMEOUT, workers_for
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.profile.results import Result
    from hccl_build.verify.trials import Task
    from hccl_build.verify.verification import Verification

DEFAULT_SIZES = (1 << 10, 1 << 14, 1 << 18, 1 << 22)
DEFAULT_RANKS = 8

_PAGE = re.compile(rb"<title>hccl-build profile")


@dataclass(frozen=True, slots=True, kw_only=True)
class ProfileRequest:
    cases: Path | None = None
    sizes: Sequence[int] = DEFAULT_SIZES
    ranks: int = DEFAULT_RANKS
    servers: int | None = None
    soc: str | None = None
    trace: Path | None = None
    html: Path | None = None
    against: Path | None = None


def profile(
    workspace: Workspace, kernels: Sequence[Kernel], request: ProfileRequest
) -> tuple[list["Result"], "Verification"]:
    """The cases are checked too, since a wrong kernel can be as fast as it likes."""
    from hccl_build.catalog.costs import load_costs
    from hccl_build.pipeline.build import build
    from hccl_build.profile import page, trace
    from hccl_build.profile.results import read_points
    from hccl_build.profile.running import ProfiledObjects, Profiler
    from hccl_build.verify.plans.planner import with_partners
    from hccl_build.verify.verification import run_tasks
    from hccl_build.verify.waivers import load_waivers

    reports = [
        OutputFile("--trace", request.trace, "a trace of ours", trace.is_trace),
        OutputFile("--html", request.html, "a profile page of ours", _PAGE.search),
    ]
    check_outputs(reports, [request.cases, request.against, *workspace.project.input_folders])
    others = read_points(request.against) if request.against else []
    waivers = load_waivers(workspace.project)
    kernels = with_partners(kernels, workspace.catalog)
    build(workspace, [], with_runtime=True)
    tasks = _tasks(workspace, kernels, request)
    for soc in {trial.soc for task in tasks for trial in task}:
        load_costs(workspace.project, soc)  # So that a mistake there is not blamed on a kernel.
    used = {name for task in tasks for trial in task for name in trial.kernel_names()}
    build(workspace, [kernel for kernel in kernels if kernel.name in used], with_runtime=True)

    objects = ProfiledObjects(workspace, with_timelines=bool(request.trace))
    profiler = Profiler(objects, DEFAULT_TIMEOUT, workers_for(workspace, tasks))
    with workspace.reporter.progress("profile") as progress:
        verification = run_tasks(profiler, tasks, waivers, progress)
    failed = {(failure.kernel, failure.symbol) for failure in verification.failures}
    results = [r for r in profiler.results if (r.point.kernel, r.point.symbol) not in failed]
    if request.trace:
        write_if_changed(request.trace, trace.trace_json(results))
    if request.html:
        name = request.against.name if request.against else ""
        write_if_changed(request.html, page.html_page(results, others, name, workspace.project))
    return results, verification


def _tasks(
    workspace: Workspace, kernels: Sequence[Kernel], request: ProfileRequest
) -> list["Task"]:
    from hccl_build.compile.cpu import RUNTIME
    from hccl_build.profile.cases import sweep
    from hccl_build.verify.cases import Values
    from hccl_build.verify.checks.scenarios import ScenarioTrial
    from hccl_build.verify.plans.case_file import tasks_from_file
    from hccl_build.verify.plans.host_constraints import HostRules
    from hccl_build.verify.project_checks import project_tasks

    rules = HostRules(workspace.backend_dir / RUNTIME)
    tasks: list[Task] = []
    if request.cases:
        planned = tasks_from_file(rules, request.cases, workspace, kernels, 0)
        scenarios = [each for plan in planned for each in plan]
    else:
        tasks += project_tasks(workspace.project, workspace.catalog, kernels, 0)
        soc = find_soc(workspace.catalog, request.soc) if request.soc else None
        scenarios = list(sweep(rules, kernels, request.sizes, request.ranks, request.servers, soc))
    for scenario in scenarios:
        if scenario.cases[0].values is Values.EXACT:
            alone = tuple(replace(case, is_alone=True) for case in scenario.cases)
            tasks.append([ScenarioTrial.of(replace(scenario, cases=alone))])
    if (needed := max((task[0].memory_bytes for task in tasks), default=0)) > usable_memory():
        message = f"the largest case needs about {needed >> 20:,} MiB, more memory than there is"
        raise UserError(
            Diagnostic(code="too-large", message=message, help="lower --sizes or --ranks")
        )
    if not tasks:
        raise UserError(
            Diagnostic(
                code="no-entry",
                message="there is nothing to profile: no host makes such calls to these objects, "
                "and no check launches them",
                help="change --sizes, --ranks or --servers, or write a check",
            )
        )
    return tasks
