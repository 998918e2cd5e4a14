"""The command that counts what kernels do, and estimates how long they would take."""

import json
import re
from collections.abc import Sequence
from typing import Any

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import existing_file, hiding, json_option, kernel_options, output_file
from hccl_build.cli.terminal import counted
from hccl_build.pipeline.profile import DEFAULT_RANKS, ProfileRequest, profile
from hccl_build.workspace import Backend, Workspace

_SIZE = re.compile(r"\s*([1-9][0-9]{0,11})\s*([KMG]?)(?:I?B)?\s*", re.IGNORECASE)


def _sizes(_: click.Context, __: click.Parameter, text: str | None) -> list[int] | None:
    if text is None:
        return None
    sizes = []
    for item in text.split(","):
        if not (size := _SIZE.fullmatch(item)):
            raise click.BadParameter(f'"{item}" is not a size, such as 512, 64K or 16MiB')
        sizes.append(int(size[1]) << 10 * ["", "K", "M", "G"].index(size[2].upper()))
    return sorted(set(sizes))


@hiding("backend", "cann_root")
@click.command("profile")
@kernel_options
@click.option(
    "--sizes",
    callback=_sizes,
    metavar="LIST",
    help="The sizes of a rank's larger buffer, in bytes.  [default: 1K,16K,256K,4M]",
)
@click.option(
    "--ranks",
    type=click.IntRange(1, 768),
    metavar="N",
    help=f"The total number of ranks.  [default: {DEFAULT_RANKS}]",
)
@click.option(
    "--servers",
    type=click.IntRange(1, 768),
    metavar="N",
    help="The number of servers.  [default: 1, or 2 for an entry that needs several]",
)
@click.option("--cases", type=existing_file, help="Run the cases in this TOML file instead.")
@click.option("--trace", type=output_file, help="Also write a timeline that Perfetto opens.")
@click.option("--html", type=output_file, help="Also write charts, as one web page.")
@click.option(
    "--against",
    type=existing_file,
    help="Compare with another build's --json output in the charts.",
)
@json_option
def profile_command(
    workspace: Workspace, kernels: Sequence[Kernel], as_json: bool, **options: Any
) -> None:
    """Count hops, bytes and signals on the CPU model, and estimate the time on a device."""
    from hccl_build.profile.text import result_text

    given = {name: value for name, value in options.items() if value is not None}
    if workspace.backend is not Backend.CPU:
        raise click.UsageError("only CPU objects can be run here; use --backend cpu")
    if "cases" in given and given.keys() & {"sizes", "ranks", "servers"}:
        raise click.UsageError("--cases replaces --sizes, --ranks and --servers")
    if "against" in given and "html" not in given:
        raise click.UsageError("--against adds to the charts, so it needs --html")
    request = ProfileRequest(soc=click.get_current_context().params["soc"], **given)
    results, verification = profile(workspace, kernels, request)
    if as_json:
        click.echo(json.dumps([result.to_json() for result in results], indent=2))
    else:
        for result in results:
            click.echo(result_text(result))
        click.echo(
            f"profile: {counted(len(results), 'case')} run on the CPU model; "
            "times are estimates that no device has calibrated"
        )
    for failure in (defect.first for defect in verification.defects):
        click.echo(f"{failure.finding}\n  left out: {failure.symbol}, {failure.case}", err=True)
    if verification.failures:
        raise click.exceptions.Exit(1)
