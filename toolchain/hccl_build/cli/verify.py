"""The command that runs kernels on the CPU model."""

import json
import math
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import existing_file, hiding, json_option, kernel_options, output_file
from hccl_build.cli.terminal import counted
from hccl_build.pipeline.verify import DEFAULT_TIMEOUT, VerifyRequest, replay_command, verify
from hccl_build.workspace import Backend, Variant, Workspace

if TYPE_CHECKING:
    from hccl_build.verify.verification import Verification

FINDINGS_SHOWN = 10


@hiding("backend", "cann_root")
@click.command("verify")
@kernel_options
@click.option("--full", is_flag=True, help="Add many more schedules, rank counts and sizes.")
@click.option(
    "--cases",
    type=existing_file,
    help="Run the cases in this TOML file instead of the built-in ones.",
)
@click.option("--replay", metavar="CASE", help="Run only this case, as a report names it.")
@click.option(
    "--seed", default=0, show_default=True, help="Decides the inputs and how blocks interleave."
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.1, max=86_400),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="The CPU time without progress after which a kernel counts as hung.",
)
@click.option(
    "--debug",
    is_flag=True,
    help="Build with -O0 -g and the sanitizers, and run in one process, as gdb needs.",
)
@click.option("--junit", type=output_file, help="Also write a JUnit XML report.")
@click.option("--html", type=output_file, help="Also write a report as one web page.")
@json_option
def verify_command(
    workspace: Workspace, kernels: Sequence[Kernel], as_json: bool, **options: Any
) -> None:
    """Run entries on the CPU model: check for races and misuse, and compare with NumPy."""
    from hccl_build.verify.reports.plain import json_document

    request = VerifyRequest(**options)
    if workspace.backend is not Backend.CPU:
        raise click.UsageError("only CPU objects can be run here; use --backend cpu")
    if request.full and request.cases:
        raise click.UsageError("--full adds to the built-in cases, which --cases replaces")
    if math.isnan(request.timeout):
        raise click.BadParameter("nan is not a time", param_hint="--timeout")
    if request.debug:
        workspace = replace(workspace, variant=Variant.DEBUG)
        _load_sanitizers(workspace)
    result = verify(workspace, kernels, request)
    if as_json:
        document = json_document(result, partial(replay_command, workspace, request))
        click.echo(json.dumps(document, indent=2))
    else:
        print_verification(workspace, request, result)
    if result.failures:
        raise click.exceptions.Exit(1)


def _load_sanitizers(workspace: Workspace) -> None:
    """Starts the command again, in this same process, unless that has been done."""
    from hccl_build.pipeline.debugging import environment_to_restart_in

    if environment := environment_to_restart_in(workspace):
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def print_verification(
    workspace: Workspace, request: VerifyRequest, result: "Verification"
) -> None:
    from hccl_build.verify.reports.plain import defect_text

    replay = partial(replay_command, workspace, request)
    defects = result.defects
    for defect in defects[:FINDINGS_SHOWN]:
        click.echo(defect_text(defect, replay), err=True)
    if (hidden := len(defects) - FINDINGS_SHOWN) > 0:
        click.echo(f"... and {hidden} more, which `verify --json` lists", err=True)
    waived = f", {result.waived_count} waived" if result.waived else ""
    click.echo(
        f"verify: {counted(result.entries_run, 'entry', 'entries')} run on the CPU model, "
        f"{counted(result.cases, 'case')}, {counted(len(defects), 'failure')}{waived}"
    )
