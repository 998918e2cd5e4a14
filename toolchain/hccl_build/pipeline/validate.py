"""Finds all that is wrong with manifests. Here they meet the catalog, which they do not know."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from hccl_build.catalog.model import Catalog
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Diagnostic, UsageError, UserError, did_you_mean
from hccl_build.manifest.checks import check_plan
from hccl_build.manifest.file_lints import shared_paths
from hccl_build.manifest.load import Manifest, load_manifest, without_included
from hccl_build.manifest.plan import Arch, Plan, TargetRequest
from hccl_build.manifest.rules import finding
from hccl_build.pipeline.findings import fails, in_reading_order
from hccl_build.pipeline.manifests import (
    check_blocks,
    check_payload,
    order_for,
    plan_for,
    with_kernels,
)
from hccl_build.workspace import Workspace

_SECTION = re.compile(rb"<(package|block|dir|file|generate)_info[\s>]")


@dataclass(frozen=True, slots=True)
class Validation:
    plans: list[Plan]
    diagnostics: list[Diagnostic]


def validate(
    workspace: Workspace, paths: Sequence[Path], target: TargetRequest, supplies: Supplies
) -> Validation:
    """A plan for each of `paths`, or else of the project's products, and their faults."""
    project = workspace.project
    homes = project.search_path("packaging")
    found: list[Diagnostic] = []
    manifests: list[Manifest] = []
    for path in paths or project.files("packaging", "*.xml").values():
        with _collecting(found):
            manifests.append(load_manifest(path, homes))

    catalog = None
    with _collecting(found):
        catalog = workspace.catalog

    plans: list[Plan] = []
    for manifest in without_included(manifests):
        with _collecting(found):
            if supplies.given:
                plans.append(plan_for(manifest, target, supplies))
                found += _check_with_inputs(workspace, catalog, plans[-1], supplies)
            else:
                distinct = list(Arch) if manifest.names_an_arch else [Arch.X86_64]
                arches = [target.arch] if target.arch else distinct
                variants = [plan_for(manifest, replace(target, arch=a), supplies) for a in arches]
                if catalog:
                    variants = [with_kernels(plan, catalog, supplies) for plan in variants]
                plans.append(variants[0])
                found += _check_variants(variants)

    found += shared_paths(plans)
    if catalog:
        # A block may only seem to be absent, if a manifest could not be read.
        sound = not fails(in_reading_order(found, workspace.ignored_codes))
        if sound and catalog.kernels and not paths:
            found += _check_block_exists(plans, catalog.block)
        for plan in plans:
            found += check_blocks(plan, catalog, project)
    return Validation(plans, in_reading_order(found, workspace.ignored_codes))


def tracked_manifests() -> list[Path]:
    """The XML files that git tracks below the current folder, and that look like manifests."""
    import subprocess

    listing = subprocess.run(["git", "ls-files", "-z", "*.xml"], capture_output=True)
    if listing.returncode:
        raise UsageError(f"--tracked needs a git repository: {os.fsdecode(listing.stderr).strip()}")
    files = [Path(os.fsdecode(name)) for name in listing.stdout.split(b"\0")]
    return [file for file in files if file.is_file() and _is_manifest(file)]


def _is_manifest(file: Path) -> bool:
    """Judged without parsing, so that a malformed one counts. The zeros are those of UTF-16."""
    return bool(_SECTION.search(file.read_bytes().replace(b"\0", b"")))


@contextmanager
def _collecting(found: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        found += error.diagnostics


def _check_with_inputs(
    workspace: Workspace, catalog: Catalog | None, plan: Plan, supplies: Supplies
) -> Iterator[Diagnostic]:
    from hccl_build.delivery.payload import find_payload
    from hccl_build.pipeline.hosts import check_hosts

    provided: Mapping[str, Path] = {}
    if catalog and supplies.builds:  # What `package` would build is not looked for.
        plan = with_kernels(plan, catalog, supplies)
        provided = order_for(workspace, catalog, plan, supplies).files
    payload = find_payload(plan, supplies, provided)
    yield from check_payload(payload, supplies)
    if catalog:
        yield from check_hosts(catalog, plan, payload, provided)


def _check_variants(variants: Sequence[Plan]) -> list[Diagnostic]:
    """Most faults show on every architecture, with only the paths in their messages differing."""
    merged: list[Diagnostic] = []
    for plan in variants:
        seen = {(diagnostic.location, diagnostic.code) for diagnostic in merged}
        merged += [new for new in check_plan(plan) if (new.location, new.code) not in seen]
    return merged


def _check_block_exists(plans: Sequence[Plan], block: str) -> Iterator[Diagnostic]:
    blocks = {name for plan in plans for name in plan.blocks}
    if block not in blocks:
        message = f'the catalog fills the block "{block}", which is not in packaging/'
        remedy = did_you_mean(block, blocks, otherwise=f"add packaging/{block}.xml")
        yield finding("missing-block", None, message, remedy)
