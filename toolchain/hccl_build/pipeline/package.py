"""From a manifest to written packages: `prepare` comes before the build, and `write` after it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from hccl_build.delivery.formats import Format
from hccl_build.delivery.input_checks import unprovided
from hccl_build.delivery.inputs import Inputs
from hccl_build.delivery.package import BuildRecord, Package
from hccl_build.delivery.payload import Payload, find_payload
from hccl_build.delivery.publish import check_formats, publish
from hccl_build.delivery.supplies import Supplies
from hccl_build.delivery.writers.archive import DEFAULT_EPOCH, Archiver
from hccl_build.diagnostics import Diagnostic, Severity, UsageError, UserError, did_you_mean
from hccl_build.manifest.plan import Plan, TargetRequest
from hccl_build.manifest.rules import finding
from hccl_build.manifest.vocabulary import is_directory_typo
from hccl_build.pipeline import package_kernels
from hccl_build.pipeline.findings import stop_or_warn
from hccl_build.pipeline.manifests import (
    BuildOrder,
    check_blocks,
    check_payload,
    host_arch,
    order_for,
    read_plan,
    with_kernels,
)
from hccl_build.project import Project
from hccl_build.workspace import Backend, Workspace

ABSENCES = ("missing-file", "missing-library")
MAX_EPOCH = 2**32 - 1  # rpm keeps a date in 32 bits.


@dataclass(frozen=True, slots=True, kw_only=True)
class PackageRequest:
    """The defaults are those of the command with no arguments."""

    manifest: Path | None = None
    target: TargetRequest = field(default_factory=TargetRequest)
    supplies: Supplies = field(default_factory=Supplies)
    soc: str | None = None
    allow_missing: bool = False
    formats: tuple[Format, ...] = (Format.TREE, Format.RUN)
    output: Path | None = None
    verify: bool = True

    def inputs(self, project: Project) -> Inputs:
        if self != PackageRequest(formats=self.formats, output=self.output, verify=self.verify):
            return Inputs.CUSTOM
        return Inputs.PROJECT if project.overlay else Inputs.BUILTIN


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedPackage:
    """A package that lacks only the files of `order`."""

    request: PackageRequest
    listed: Plan  # The whole manifest, before --soc left anything out.
    payload: Payload
    order: BuildOrder
    archiver: Archiver


@dataclass(frozen=True, slots=True)
class WrittenPackage:
    package: Package
    paths: list[Path]


def prepare(workspace: Workspace, request: PackageRequest) -> PreparedPackage:
    """Checks all that can be checked before anything is built."""
    archiver = Archiver(_source_date_epoch(), workspace.jobs)
    catalog, manifest = workspace.catalog, request.manifest or _default_manifest(workspace)
    listed = read_plan(workspace.project, manifest, request.target, request.supplies)
    building = request.supplies.staged is None
    diagnostics: list[Diagnostic] = []
    if building:
        diagnostics += check_blocks(listed, catalog, workspace.project)
        listed = with_kernels(listed, catalog, request.supplies)
    plan = package_kernels.for_soc(listed, catalog, request.soc)
    order = order_for(workspace, catalog, plan) if building else BuildOrder()
    payload = find_payload(plan, request.supplies, order.files)

    diagnostics += _check(workspace, request, payload, order)
    stop_or_warn(diagnostics, is_directory_typo, workspace)
    check_formats(request.formats, plan.target.version)
    return PreparedPackage(
        request=request, listed=listed, payload=payload, order=order, archiver=archiver
    )


def write(
    workspace: Workspace, prepared: PreparedPackage, build: BuildRecord | None
) -> WrittenPackage:
    request, payload, order = prepared.request, prepared.payload, prepared.order
    catalog, plan = workspace.catalog, payload.plan
    cpu_objects = package_kernels.find_cpu_objects(payload)
    misfits = package_kernels.check_cpu_objects(cpu_objects, workspace.backend, plan.target.arch)
    if fault := next(misfits, None):
        raise UserError(fault)
    # Staged files may come from anywhere, unless they say so themselves or the user does.
    ours = bool(order.files or cpu_objects) or workspace.backend is not Backend.CPU
    package = Package(
        payload=payload,
        cpu_objects=ours and workspace.backend is Backend.CPU,
        socs=package_kernels.served_socs(catalog, prepared.listed, payload),
        limits=package_kernels.kernel_limits(catalog, payload, ours=ours),
        inputs=request.inputs(workspace.project),
        built=frozenset(order.files),
        displaced=_displaced(plan, request.supplies, order),
        backend=workspace.backend if ours else None,
        build=build,
    )
    with workspace.reporter.progress("package") as progress:
        folder = request.output or workspace.backend_dir
        paths = publish(
            package, workspace.project, folder, request.formats, prepared.archiver, progress
        )
    return WrittenPackage(package, paths)


def _displaced(plan: Plan, supplies: Supplies, order: BuildOrder) -> tuple[str, ...]:
    places = [supplies.place_of(file) for file in plan.files if file.source_name in order.files]
    return tuple(sorted({place.name for place in places if place and place.exists()}))


def _default_manifest(workspace: Workspace) -> Path:
    catalog = workspace.catalog
    name = f"{catalog.products.get(workspace.backend, catalog.block)}.xml"
    manifests = workspace.project.files("packaging", "*.xml")
    if name not in manifests:
        remedy = did_you_mean(name, manifests, otherwise="add it, or give a MANIFEST")
        message = f"kernels/catalog.toml asks for {name}, which is not in packaging/"
        raise UserError(finding("missing-block", None, message, remedy))
    return manifests[name]


def _check(
    workspace: Workspace, request: PackageRequest, payload: Payload, order: BuildOrder
) -> Iterator[Diagnostic]:
    for diagnostic in [*check_payload(payload, request.supplies), *unprovided(payload)]:
        if request.allow_missing and diagnostic.code == "stale-src-path":
            yield replace(diagnostic, severity=Severity.WARNING)  # It is there to be had.
        elif not (request.allow_missing and diagnostic.code in ABSENCES):  # The summary names them.
            yield diagnostic
    wanted = payload.plan.target.arch
    supplied = package_kernels.find_cpu_objects(payload, skipping=order.files)
    yield from package_kernels.check_cpu_objects(supplied, workspace.backend, wanted)
    if order.files and workspace.backend is Backend.CPU and wanted is not host_arch():
        message = f"the cpu backend builds for this {host_arch()} machine, not for {wanted}"
        remedy = f"leave out --arch, or package on an {wanted} machine"
        yield finding("wrong-arch", None, message, remedy)


def _source_date_epoch() -> int:
    text = os.environ.get("SOURCE_DATE_EPOCH", "").strip() or str(DEFAULT_EPOCH)
    if not re.fullmatch("[0-9]{1,10}", text) or int(text) > MAX_EPOCH:
        raise UsageError(
            f'SOURCE_DATE_EPOCH is "{text}"; set it to the seconds since 1970, at most {MAX_EPOCH}'
        )
    return int(text)
