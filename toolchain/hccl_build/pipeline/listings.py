"""What a manifest installs: as CANN's file list, and beside what another manifest installs."""

from dataclasses import dataclass
from pathlib import Path

from hccl_build.delivery.file_list import (
    format_file_list,
    list_for_cann,
    listed_provisions,
    unlistable,
)
from hccl_build.delivery.payload import find_payload
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Severity, UserError
from hccl_build.manifest.changes import Change, find_changes, find_losses
from hccl_build.manifest.plan import TargetRequest
from hccl_build.pipeline.findings import stop_or_warn
from hccl_build.pipeline.manifests import check_payload, read_plan, with_kernels
from hccl_build.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Difference:
    changes: list[Change]
    losses: list[Change]


def file_list(
    workspace: Workspace, manifest: Path, target: TargetRequest, supplies: Supplies
) -> bytes:
    plan = read_plan(workspace.project, manifest, target, supplies)
    plan = with_kernels(plan, workspace.catalog, supplies)
    payload = find_payload(plan, supplies, built={})
    provisions = listed_provisions(payload)
    obstacles = list(unlistable(provisions))
    resolved = plan.complete and not obstacles
    diagnostics = [*check_payload(payload, supplies), *obstacles]
    stop_or_warn(diagnostics, lambda _: resolved, workspace)
    return format_file_list(list_for_cann(plan, provisions))


def compare(workspace: Workspace, old: Path, new: Path, target: TargetRequest) -> Difference:
    plans = (read_plan(workspace.project, path, target, Supplies()) for path in (old, new))
    before, after = (with_kernels(plan, workspace.catalog, Supplies()) for plan in plans)
    faults = [fault for plan in (before, after) if not plan.complete for fault in plan.diagnostics]
    if faults:
        raise UserError(*(fault for fault in faults if fault.severity is Severity.ERROR))
    return Difference(find_changes(before, after), list(find_losses(before, after)))
