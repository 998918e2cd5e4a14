"""`hccl-build diff`."""

from pathlib import Path

import click

from hccl_build.cli.manifest_options import (
    TargetRequest,
    manifest_file,
    project_options,
    target_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Severity, UserError
from hccl_build.workspace import Workspace


@click.command()
@click.argument("old", type=manifest_file)
@click.argument("new", type=manifest_file)
@click.option("--fail-on-loss", is_flag=True, help="Fail if users would lose a header or library.")
@target_options()
@project_options
def command(
    workspace: Workspace, old: Path, new: Path, fail_on_loss: bool, target: TargetRequest
) -> None:
    """Show what changes for users from the manifest OLD to NEW."""
    from hccl_build.cli.manifests import read_plan
    from hccl_build.manifest.changes import find_changes, find_losses

    before, after = (read_plan(workspace.project, path, target, Supplies()) for path in (old, new))
    faults = [fault for plan in (before, after) if not plan.complete for fault in plan.diagnostics]
    if faults:
        raise UserError(*(fault for fault in faults if fault.severity is Severity.ERROR))

    changes, losses = find_changes(before, after), list(find_losses(before, after))
    for path, what, detail in [*changes, *losses]:
        click.echo(f"{what:<8} {path} {detail}".encode())
    lost = counted(len(losses), "header or library", "headers or libraries")
    click.echo(f"diff: {counted(len(changes), 'change')}, {lost} lost")
    if losses and fail_on_loss:
        click.get_current_context().exit(1)
