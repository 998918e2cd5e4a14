"""The steps from kernels to reports, for `verify` and `all`."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.build_command import run_build
from hccl_build.cli.options import DEFAULT_BUILD_DIR
from hccl_build.cli.terminal import counted, progress_bar
from hccl_build.files import write_if_changed
from hccl_build.verify.cases import Scenario
from hccl_build.verify.plans.builtin import builtin_tasks
from hccl_build.verify.plans.case_file import tasks_from_file
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.verify.verification import Failure, Verification

DEFAULT_TIMEOUT = 10.0
FAILURES_SHOWN = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class VerifyRequest:
    """The defaults are those of the command with no options."""

    full: bool = False
    cases: Path | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    junit: Path | None = None
    html: Path | None = None
    as_json: bool = False


def run_verify(workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest) -> None:
    """Exits with status 1 if anything is found."""
    from hccl_build.verify.verification import run_tasks

    # A run that stops early must not leave the last one's verdict for CI to publish.
    for report in filter(None, (request.junit, request.html)):
        if report.is_file() and not report.is_symlink():
            report.unlink()
    tasks = _tasks(workspace, kernels, request)
    used = {case.kernel.name for task in tasks for scenario in task for case in scenario.cases}
    run_build(workspace, [kernel for kernel in kernels if kernel.name in used], with_runtime=True)
    with progress_bar("verify") as progress:
        result = run_tasks(workspace, tasks, request.timeout, progress)
    _report(workspace, request, result)
    if result.failures:
        raise click.exceptions.Exit(1)


def _tasks(
    workspace: Workspace, kernels: Sequence[Kernel], request: VerifyRequest
) -> list[list[Scenario]]:
    if request.cases:
        return tasks_from_file(request.cases, workspace, kernels, request.seed)
    return builtin_tasks(kernels, request.seed, full=request.full)


def _report(workspace: Workspace, request: VerifyRequest, result: "Verification") -> None:
    from hccl_build.verify.reports import junit, page, plain

    replay = partial(_replay_command, workspace, request)
    if request.as_json:
        click.echo(json.dumps(plain.json_document(result, replay), indent=2))
    else:
        for failure in result.failures[:FAILURES_SHOWN]:
            click.echo(plain.failure_text(failure, replay), err=True)
        if (hidden := len(result.failures) - FAILURES_SHOWN) > 0:
            click.echo(f"... and {hidden} more, which `verify --json` lists", err=True)
        click.echo(
            f"verify: {counted(result.entries_run, 'entry', 'entries')} run on the CPU model, "
            f"{counted(result.cases, 'case')}, {counted(len(result.failures), 'failure')}"
        )
    if request.junit:
        write_if_changed(request.junit, junit.junit_xml(result, replay))
    if request.html:
        write_if_changed(request.html, page.html_page(result, replay, workspace.project))


def _replay_command(workspace: Workspace, request: VerifyRequest, failure: "Failure") -> str:
    options = {
        "--seed": request.seed,
        "--cases": request.cases,
        "--timeout": request.timeout if request.timeout != DEFAULT_TIMEOUT else None,
        "--project": workspace.project.overlay,
        "--build-dir": workspace.build_dir if workspace.build_dir != DEFAULT_BUILD_DIR else None,
    }
    given = [f"{name}={value}" for name, value in options.items() if value is not None]
    return shlex.join(["hccl-build", "verify", *failure.needs, *["--full"] * request.full, *given])
