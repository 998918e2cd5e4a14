"""From kernels to a verdict on them, and to its reports."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build.catalog.model import Kernel
from hccl_build.files import write_if_changed
from hccl_build.outputs import OutputFile, check_outputs
from hccl_build.verify.cases import Scenario
from hccl_build.workspace import DEFAULT_BUILD_DIR, Workspace

if TYPE_CHECKING:
    from hccl_build.verify.verification import Failure, Verification

DEFAULT_TIMEOUT = 10.0

_JUNIT = re.compile(rb'<testsuites name="hccl-build verify"')
_PAGE = re.compile(rb"<title>hccl-build verify")


@dataclass(frozen=True, slots=True, kw_only=True)
class VerifyRequest:
    """The defaults are those of the command with no options."""

    full: bool = False
    cases: Path | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    junit: Path | None = None
    html: Path | None = None


def verify(
    workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest
) -> "Verification":
    """The whole command: builds what the cases need, runs them and writes the reports."""
    from hccl_build.pipeline.build import build
    from hccl_build.verify.plans.planner import with_partners
    from hccl_build.verify.reports import junit, page

    reports = [
        OutputFile("--junit", request.junit, "a JUnit report of ours", _JUNIT.search),
        OutputFile("--html", request.html, "an HTML report of ours", _PAGE.search),
    ]
    check_outputs(reports, [request.cases, *workspace.project.input_folders])
    # A run that stops early must not leave the last one's verdict for CI to publish.
    for report in filter(None, (request.junit, request.html)):
        if report.is_file() and not report.is_symlink():
            report.unlink()
    kernels = with_partners(kernels, workspace.catalog)
    # The plans ask the model's hosts which launches they make.
    build(workspace, [] if request.cases else kernels, with_runtime=True)
    tasks = _tasks(workspace, kernels, request)
    if request.cases:
        names = {case.kernel.name for task in tasks for scenario in task for case in scenario.cases}
        used = [kernel for kernel in kernels if kernel.name in names]
        build(workspace, with_partners(used, workspace.catalog), with_runtime=True)
    result = _run(workspace, tasks, request)
    replay = partial(replay_command, workspace, request)
    if request.junit:
        write_if_changed(request.junit, junit.junit_xml(result, replay))
    if request.html:
        write_if_changed(request.html, page.html_page(result, replay, workspace.project))
    return result


def verify_built(
    workspace: Workspace, kernels: Sequence[Kernel], passed: Collection[str] = ()
) -> "Verification":
    """Runs the default checks on objects that are built, as is the model. It builds nothing.

    The kernels named in `passed` are run only together with others.
    """
    request = VerifyRequest()

    def is_needed(task: Sequence[Scenario]) -> bool:
        names = {case.kernel.name for scenario in task for case in scenario.cases}
        return len(names) > 1 or names.isdisjoint(passed)

    return _run(workspace, list(filter(is_needed, _tasks(workspace, kernels, request))), request)


def _tasks(
    workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest
) -> list[list[Scenario]]:
    from hccl_build.compile.cpu import RUNTIME
    from hccl_build.verify.plans.builtin import builtin_tasks
    from hccl_build.verify.plans.case_file import tasks_from_file
    from hccl_build.verify.plans.host_constraints import HostRules

    rules = HostRules(workspace.backend_dir / RUNTIME)
    if request.cases:
        return tasks_from_file(rules, request.cases, workspace, kernels, request.seed)
    return builtin_tasks(rules, kernels, request.seed, full=request.full)


def _run(
    workspace: Workspace, tasks: Sequence[Sequence[Scenario]], request: VerifyRequest
) -> "Verification":
    from hccl_build.verify.verification import run_tasks

    with workspace.reporter.progress("verify") as progress:
        return run_tasks(workspace, tasks, request.timeout, progress)


def replay_command(workspace: Workspace, request: VerifyRequest, failure: "Failure") -> str:
    options = {
        "--seed": request.seed,
        "--cases": request.cases,
        "--timeout": request.timeout if request.timeout != DEFAULT_TIMEOUT else None,
        "--project": workspace.project.overlay,
        "--build-dir": workspace.build_dir if workspace.build_dir != DEFAULT_BUILD_DIR else None,
    }
    given = [f"{name}={value}" for name, value in options.items() if value is not None]
    return shlex.join(["hccl-build", "verify", *failure.needs, *["--full"] * request.full, *given])
