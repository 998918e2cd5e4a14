import math
from collections.abc import Sequence
from pathlib import Path

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import json_option
from hccl_build.cli.selection import kernel_options
from hccl_build.cli.verify_steps import DEFAULT_TIMEOUT, VerifyRequest, run_verify
from hccl_build.workspace import Backend, Workspace

output_file = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("verify")
@kernel_options
@click.option("--full", is_flag=True, help="Add many more schedules, rank counts and sizes.")
@click.option(
    "--cases",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Run the cases in this TOML file instead of the built-in ones.",
)
@click.option(
    "--seed", default=0, show_default=True, help="Decides the inputs and how blocks interleave."
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.1, max=86_400),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="The CPU time after which a short sequence of calls counts as hung.",
)
@click.option("--junit", type=output_file, help="Also write a JUnit XML report.")
@click.option("--html", type=output_file, help="Also write a report as one web page.")
@json_option
def command(
    *,
    workspace: Workspace,
    kernels: Sequence[Kernel],
    full: bool,
    cases: Path | None,
    seed: int,
    timeout: float,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Run entries on the CPU model: check for races and misuse, and compare with NumPy."""
    if workspace.backend is not Backend.CPU:
        raise click.UsageError("only CPU objects can be run here; use --backend cpu")
    if full and cases:
        raise click.UsageError("--full adds to the built-in cases, which --cases replaces")
    if junit and junit == html:
        raise click.UsageError("--junit and --html name the same file")
    if math.isnan(timeout):
        raise click.BadParameter("nan is not a time", param_hint="--timeout")
    request = VerifyRequest(
        full=full, cases=cases, seed=seed, timeout=timeout, junit=junit, html=html, as_json=as_json
    )
    run_verify(workspace, kernels, request)
