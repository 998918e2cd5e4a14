import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.build_command import run_build
from hccl_build.cli.options import DEFAULT_BUILD_DIR, json_option
from hccl_build.cli.selection import kernel_options
from hccl_build.cli.terminal import counted, progress_bar
from hccl_build.workspace import Backend, Workspace

if TYPE_CHECKING:
    from hccl_build.verify.verification import Failure, Verification

DEFAULT_SEED = 0
DEFAULT_TIMEOUT = 10.0
FAILURES_SHOWN = 10


@click.command("verify")
@kernel_options
@click.option(
    "--seed",
    type=int,
    default=DEFAULT_SEED,
    show_default=True,
    help="Decides the inputs and how blocks interleave.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.1, max=86_400),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="The CPU time after which a sequence of calls counts as hung.",
)
@json_option
def command(
    workspace: Workspace, kernels: Sequence[Kernel], seed: int, timeout: float, as_json: bool
) -> None:
    """Run every entry on the CPU model and compare with NumPy."""
    if workspace.backend is not Backend.CPU:
        raise click.UsageError("only CPU objects can be run here; use --backend cpu")
    run_build(workspace, kernels, with_runtime=True)
    result = run_verify(workspace, kernels, seed=seed, timeout=timeout)
    if as_json:
        failures = [_as_json(failure, workspace, seed) for failure in result.failures]
        report = {"entries_run": result.entries_run, "cases": result.cases, "failures": failures}
        click.echo(json.dumps(report, indent=2))
    else:
        print_verification(workspace, result, seed)
    if result.failures:
        raise click.exceptions.Exit(1)


def run_verify(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    seed: int = DEFAULT_SEED,
    timeout: float = DEFAULT_TIMEOUT,
) -> "Verification":
    from hccl_build.verify.verification import verify_kernels

    with progress_bar("verify") as progress:
        return verify_kernels(workspace, kernels, seed=seed, cpu_seconds=timeout, progress=progress)


def print_verification(
    workspace: Workspace, result: "Verification", seed: int = DEFAULT_SEED
) -> None:
    for failure in result.failures[:FAILURES_SHOWN]:
        click.echo(
            f"{failure.location}: error[{failure.kind}]: {failure.message}\n"
            f"  entry: {failure.symbol} in {failure.kernel}\n"
            f"  case: {failure.case}\n"
            f"  replay: {_replay(failure, workspace, seed)}",
            err=True,
        )
    if (hidden := len(result.failures) - FAILURES_SHOWN) > 0:
        click.echo(f"... and {hidden} more, which `verify --json` lists", err=True)
    click.echo(
        f"verify: {counted(result.entries_run, 'entry', 'entries')} run on the CPU model, "
        f"{counted(result.cases, 'case')}, {counted(len(result.failures), 'failure')}"
    )


def _as_json(failure: "Failure", workspace: Workspace, seed: int) -> dict[str, str]:
    return {
        "kernel": failure.kernel,
        "symbol": failure.symbol,
        "kind": failure.kind,
        "location": str(failure.location),
        "message": failure.message,
        "case": failure.case,
        "replay": _replay(failure, workspace, seed),
    }


def _replay(failure: "Failure", workspace: Workspace, seed: int) -> str:
    words = ["hccl-build", "verify", *failure.needs, "--seed", str(seed)]
    if workspace.project.overlay:
        words += ["--project", str(workspace.project.overlay)]
    if workspace.build_dir != DEFAULT_BUILD_DIR:
        words += ["--build-dir", str(workspace.build_dir)]
    return shlex.join(words)
