"""`hccl-build filelist`."""

from pathlib import Path

import click

from hccl_build.cli.manifest_options import (
    TargetRequest,
    manifest_file,
    project_options,
    staged_option,
    target_options,
)
from hccl_build.cli.reports import stop_or_pass_over
from hccl_build.delivery.supplies import Supplies
from hccl_build.workspace import Workspace


@click.command()
@click.argument("manifest", type=manifest_file)
@target_options()
@staged_option
@project_options
def command(
    workspace: Workspace, manifest: Path, target: TargetRequest, staged: Path | None
) -> None:
    """Print CANN's filelist.csv for a manifest.

    Without --staged, every file counts as present and none as a directory.
    """
    from hccl_build.cli.manifests import check_payload, read_plan, with_kernels
    from hccl_build.delivery.file_list import format_file_list, list_for_cann
    from hccl_build.delivery.listability import listed_provisions, unlistable
    from hccl_build.delivery.payload import find_payload

    supplies = Supplies(staged=staged)
    plan = read_plan(workspace.project, manifest, target, supplies)
    plan = with_kernels(plan, workspace.catalog, supplies)
    payload = find_payload(plan, supplies, built={})
    provisions = listed_provisions(payload)
    obstacles = list(unlistable(provisions))
    resolved = plan.complete and not obstacles
    stop_or_pass_over([*check_payload(payload, supplies), *obstacles], lambda _: resolved)
    click.echo(format_file_list(list_for_cann(plan, provisions)), nl=False)
