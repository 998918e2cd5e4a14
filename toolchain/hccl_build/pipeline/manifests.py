"""From a manifest to a plan, and to which of its files the build provides."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build import __version__
from hccl_build.catalog.model import Catalog, Kernel
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.manifest.checks import check_plan
from hccl_build.manifest.coverage import check_coverage
from hccl_build.manifest.load import Manifest, load_manifest
from hccl_build.manifest.plan import Arch, Plan, Target, TargetRequest
from hccl_build.manifest.resolve import resolve
from hccl_build.manifest.rules import finding
from hccl_build.project import Project
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.delivery.payload import Payload


@dataclass(frozen=True, slots=True)
class BuildOrder:
    kernels: tuple[Kernel, ...] = ()
    # By the name that a <file> gives. They win over supplied files, and need not exist yet.
    files: Mapping[str, Path] = field(default_factory=dict)
    with_library: bool = False


def read_plan(project: Project, path: Path, request: TargetRequest, supplies: Supplies) -> Plan:
    return plan_for(load_manifest(path, project.search_path("packaging")), request, supplies)


def plan_for(manifest: Manifest, request: TargetRequest, supplies: Supplies) -> Plan:
    arch = request.arch or supplies.staged_arch or host_arch()
    plan = resolve(manifest, Target(arch, request.version or __version__, request.timestamp))
    if supplies.given and not request.version:
        from hccl_build.delivery.version_info import read_version_info

        if version := read_version_info(plan, supplies).version:  # Only a plan tells where it is.
            return resolve(manifest, Target(arch, version, request.timestamp))
    return plan


def with_kernels(plan: Plan, catalog: Catalog, supplies: Supplies) -> Plan:
    """With an entry for each kernel that a wildcard stands for. A staged tree has its own."""
    if not supplies.builds or not any(file.wildcard for file in plan.files):
        return plan
    from hccl_build.delivery.payload import with_built_matches

    for block, objects in _objects_by_block(catalog).items():
        plan = with_built_matches(plan, supplies, block, objects)
    return plan


def check_blocks(plan: Plan, catalog: Catalog, project: Project) -> Iterator[Diagnostic]:
    """Holds each block of the plan that the catalog fills to the objects that it builds for it."""
    for block, objects in _objects_by_block(catalog).items():
        yield from check_coverage(plan, block, objects, project.search_path("packaging"))


def _objects_by_block(catalog: Catalog) -> dict[str, dict[str, Location]]:
    blocks: dict[str, dict[str, Location]] = {catalog.block: {}}
    for kernel in catalog.kernels:
        blocks.setdefault(kernel.block, {})[kernel.object_name] = kernel.origin
    return blocks


def order_for(workspace: Workspace, catalog: Catalog, plan: Plan, supplies: Supplies) -> BuildOrder:
    """Builds nothing, so that `validate` can ask too."""
    from hccl_build.generate.library import library_files

    listed = {file.source_name for file in plan.files}
    kernels = tuple(kernel for kernel in catalog.kernels if kernel.object_name in listed)
    files = {kernel.object_name: workspace.objects_dir / kernel.object_name for kernel in kernels}
    library = {} if supplies.staged else library_files(workspace, listed, kernels)
    return BuildOrder(kernels, files | library, with_library=bool(library))


def check_payload(payload: "Payload", supplies: Supplies) -> Iterator[Diagnostic]:
    from hccl_build.delivery.input_checks import check_inputs
    from hccl_build.delivery.library_checks import check_libraries

    yield from check_plan(payload.plan, payload.claims())
    yield from check_inputs(payload, supplies)
    yield from check_libraries(payload, supplies)


def host_arch() -> Arch:
    machine = os.uname().machine
    try:
        return Arch(machine)
    except ValueError:
        message = f"CANN has no packages for this machine's {machine}"
        remedy = f"give --arch and build nothing, or use {' or '.join(Arch)}"
        raise UserError(finding("wrong-arch", None, message, remedy)) from None
