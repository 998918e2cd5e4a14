"""From kernels to a verdict on them, and to its reports."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build.capacity import usable_memory
from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Diagnostic, Severity
from hccl_build.files import write_if_changed
from hccl_build.outputs import OutputFile, check_outputs
from hccl_build.workspace import DEFAULT_BUILD_DIR, Workspace

if TYPE_CHECKING:
    from hccl_build.verify.failures import FailedCase
    from hccl_build.verify.trials import Task
    from hccl_build.verify.verification import Verification
    from hccl_build.verify.waivers import Waiver

DEFAULT_TIMEOUT = 10.0

_JUNIT = re.compile(rb'<testsuites name="hccl-build verify"')
_PAGE = re.compile(rb"<title>hccl-build verify")


@dataclass(frozen=True, slots=True, kw_only=True)
class VerifyRequest:
    """The defaults are those of the command with no options."""

    full: bool = False
    cases: Path | None = None
    replay: str | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    debug: bool = False
    junit: Path | None = None
    html: Path | None = None


def verify(
    workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest
) -> "Verification":
    """The whole command: builds what the cases need, runs them and writes the reports."""
    from hccl_build.pipeline.build import build
    from hccl_build.pipeline.passes import Passes
    from hccl_build.verify.plans.planner import with_partners
    from hccl_build.verify.reports import junit, page
    from hccl_build.verify.waivers import load_waivers

    reports = [
        OutputFile("--junit", request.junit, "a JUnit report of ours", _JUNIT.search),
        OutputFile("--html", request.html, "an HTML report of ours", _PAGE.search),
    ]
    check_outputs(reports, [request.cases, *workspace.project.input_folders])
    # A run that stops early must not leave the last one's verdict for CI to publish.
    for report in filter(None, (request.junit, request.html)):
        if report.is_file() and not report.is_symlink():
            report.unlink()
    passes = Passes(workspace)
    waivers = load_waivers(workspace.project)
    kernels = with_partners(kernels, workspace.catalog)
    is_partial = request.cases or request.replay is not None
    built = [] if is_partial else kernels
    build(workspace, built, with_runtime=True, meanwhile=partial(get_ready, built))
    tasks = _tasks(workspace, kernels, request)
    if is_partial:
        used = {name for task in tasks for each in task for name in each.kernel_names(each.steps)}
        built = [kernel for kernel in kernels if kernel.name in used]
        build(workspace, built, with_runtime=True)
    result = _run(workspace, tasks, request, waivers, () if is_partial else kernels)
    if result.failures:
        passes.revoke(built)
    elif replace(request, junit=None, html=None) == VerifyRequest():
        passes.record(built)
    if not request.replay:
        _warn_of_idle_waivers(workspace, result, kernels)
    replay = partial(replay_command, workspace, request)
    if request.junit:
        write_if_changed(request.junit, junit.junit_xml(result, replay))
    if request.html:
        write_if_changed(request.html, page.html_page(result, replay, workspace.project))
    return result


def get_ready(kernels: Sequence[Kernel]) -> None:
    """Loads what verifying them will need, which can be done while they compile."""
    import hccl_build.verify.tasks  # noqa: F401
    from hccl_build.verify.workers import preload

    preload(dtype for kernel in kernels for entry in kernel.entries for dtype in entry.dtypes)


def verify_built(
    workspace: Workspace, kernels: Sequence[Kernel], passed: Collection[str] = ()
) -> "Verification":
    """Runs the default checks on objects that are built, as is the model. It builds nothing.

    The kernels named in `passed` are run only together with others.
    """
    from hccl_build.verify.waivers import load_waivers

    def is_needed(task: "Task") -> bool:
        names = {case.kernel.name for trial in task for case in trial.cases}
        return len(names) > 1 or names.isdisjoint(passed)

    request = VerifyRequest()
    tasks = list(filter(is_needed, _tasks(workspace, kernels, request)))
    new = [kernel for kernel in kernels if kernel.name not in passed]
    result = _run(workspace, tasks, request, load_waivers(workspace.project), new)
    if not passed:
        _warn_of_idle_waivers(workspace, result, kernels)
    return result


def replay_command(workspace: Workspace, request: VerifyRequest, failure: "FailedCase") -> str:
    from hccl_build.verify.tasks import replay_name

    trial = failure.trial
    options = {
        "--replay": trial and replay_name(trial),
        "--seed": request.seed,
        "--cases": request.cases,
        "--timeout": request.timeout if request.timeout != DEFAULT_TIMEOUT else None,
        "--block": failure.block if failure.block != workspace.catalog.block else None,
        "--project": workspace.project.overlay,
        "--build-dir": workspace.build_dir if workspace.build_dir != DEFAULT_BUILD_DIR else None,
    }
    given = [f"{name}={value}" for name, value in options.items() if value is not None]
    objects: Sequence[str] = [failure.kernel]
    if trial:
        objects = sorted(trial.kernel_names()) if trial.planned_for is None else trial.planned_for
    flags = ["--full"] * request.full + ["--debug"] * request.debug
    return shlex.join(["hccl-build", "verify", *objects, *flags, *given])


def workers_for(workspace: Workspace, tasks: Sequence["Task"]) -> int:
    largest = max((trial.memory_bytes for task in tasks for trial in task), default=0)
    return max(1, min(workspace.jobs, usable_memory() // max(largest, 1)))


def _tasks(workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest) -> list["Task"]:
    from hccl_build.verify.tasks import find_replay, gather_tasks

    tasks = gather_tasks(workspace, kernels, request.seed, full=request.full, cases=request.cases)
    return [[find_replay(tasks, request.replay)]] if request.replay is not None else tasks


def _run(
    workspace: Workspace,
    tasks: Sequence["Task"],
    request: VerifyRequest,
    waivers: Sequence["Waiver"],
    to_cover: Sequence[Kernel],
) -> "Verification":
    """Each entry of the kernels in `to_cover` must be launched by some case."""
    from hccl_build.verify import verification
    from hccl_build.verify.objects import Objects
    from hccl_build.verify.workers import Runner

    workers = workers_for(workspace, tasks)
    runner = Runner(Objects(workspace), request.timeout, 0 if request.debug else workers)
    with workspace.reporter.progress("verify") as progress:
        result = verification.run_tasks(runner, tasks, waivers, progress)
    verification.add_unchecked(result, to_cover, runner.objects)
    if not request.debug:  # A sanitizer reports once, and a breakpoint should be hit once.
        verification.explain(result, runner, shrink=not request.replay)
    return result


def _warn_of_idle_waivers(
    workspace: Workspace, result: "Verification", chosen: Sequence[Kernel]
) -> None:
    """One that is meant for other objects than the chosen ones cannot be judged."""
    for waiver in (waiver for waiver, found in result.waived.items() if not found):
        meant = {k.name for k in workspace.catalog.kernels if waiver.concerns(k.object_name)}
        if not meant or any(kernel.name in meant for kernel in chosen):
            workspace.reporter.warn(
                Diagnostic(
                    severity=Severity.WARNING,
                    code="unused-waiver",
                    message=f"this waiver of {waiver.kind} at {waiver.place} matches nothing",
                    help="delete it, or correct its kind and place",
                    location=waiver.origin,
                )
            )
