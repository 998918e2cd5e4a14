"""From a manifest to written packages: `prepare` comes before the build, and `write` after it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from hccl_build.compile.compiler import target_machine
from hccl_build.delivery.formats import Format
from hccl_build.delivery.input_checks import unprovided
from hccl_build.delivery.installation import with_installed_entries
from hccl_build.delivery.package import BuildRecord, Inputs, Package, Publisher, spell_chip
from hccl_build.delivery.payload import Payload, find_payload
from hccl_build.delivery.publish import Published, Release, check_formats, publish
from hccl_build.delivery.supplies import Supplies
from hccl_build.delivery.version_info import VersionInfo, read_version_info
from hccl_build.delivery.writers.archive import DEFAULT_EPOCH, Archiver
from hccl_build.diagnostics import Diagnostic, Severity, UsageError, UserError, did_you_mean
from hccl_build.files import real_path
from hccl_build.manifest.plan import Arch, Kind, Plan, TargetRequest
from hccl_build.manifest.rules import finding
from hccl_build.manifest.values import NAME_PART
from hccl_build.manifest.vocabulary import is_directory_typo
from hccl_build.pipeline import package_kernels
from hccl_build.pipeline.findings import stop_or_warn
from hccl_build.pipeline.manifests import (
    BuildOrder,
    check_blocks,
    check_payload,
    order_for,
    read_plan,
    with_kernels,
)
from hccl_build.project import Project
from hccl_build.workspace import Backend, Workspace

# The blocks that several of CANN's products include.
SHARED_BLOCKS = ("DevlibCommon", "EngineeringCommon", "EngineeringFiles")
# What each field of a `Publisher` must look like, and an example.
PUBLISHER_FORMS = {
    "prefix": (r"(/(?!\.\.?(/|$))[A-Za-z0-9._+-]+)+/?", "/opt/ascend"),
    "maintainer": (r"[^<>,]+ <[^<>@\s]+@[^<>@\s]+>", "HCCL Team <hccl@example.com>"),
    "license": (r"[A-Za-z0-9(][A-Za-z0-9 ().:+-]*", "Apache-2.0 OR LicenseRef-CANN-2.0"),
    "url": (r"https?://[A-Za-z0-9._~:/?#\[\]@!$&'()*+,;=%-]+", "https://example.com/hcomm"),
}
ABSENCES = ("missing-file", "missing-library")
MAX_EPOCH = 2**32 - 1  # rpm keeps a date in 32 bits.


@dataclass(frozen=True, slots=True, kw_only=True)
class PackageRequest:
    """The defaults are those of the command with no arguments."""

    manifest: Path | None = None
    target: TargetRequest = field(default_factory=TargetRequest)
    supplies: Supplies = field(default_factory=Supplies)
    soc: str | None = None
    chip_name: str | None = None
    publisher: Publisher = field(default_factory=Publisher)
    shared_blocks: tuple[str, ...] = ()
    signing_key: str | None = None
    allow_missing: bool = False
    formats: tuple[Format, ...] = (Format.TREE, Format.RUN)
    output: Path | None = None
    verify: bool = True

    def inputs(self, project: Project) -> Inputs:
        plain = PackageRequest(
            formats=self.formats,
            output=self.output,
            verify=self.verify,
            signing_key=self.signing_key,
        )
        if self != plain:
            return Inputs.CUSTOM
        return Inputs.PROJECT if project.overlay else Inputs.BUILTIN


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedPackage:
    """A package that lacks only the files of `order`."""

    request: PackageRequest
    listed: Plan  # The whole manifest, before --soc left anything out.
    payload: Payload
    order: BuildOrder
    version_info: VersionInfo
    publisher: Publisher
    release: Release


def prepare(workspace: Workspace, request: PackageRequest) -> PreparedPackage:
    """Checks all that can be checked before anything is built."""
    archiver = Archiver(_source_date_epoch(), workspace.jobs)
    catalog, supplies = workspace.catalog, request.supplies
    listed, version_info = _read_product(workspace, request)
    diagnostics: list[Diagnostic] = []
    if supplies.builds:
        diagnostics += check_blocks(listed, catalog, workspace.project)
        listed = with_kernels(listed, catalog, supplies)
    if supplies.installed:
        listed = with_installed_entries(listed, supplies.installed)
    plan = package_kernels.for_soc(listed, catalog, request.soc) if supplies.builds else listed
    order = order_for(workspace, catalog, plan, supplies) if supplies.builds else BuildOrder()
    payload = find_payload(plan, supplies, order.files)

    diagnostics += _check(workspace, request, payload, order)
    if not (request.target.version or version_info.version or catalog.package.version):
        diagnostics += _check_unversioned(workspace, request, payload, order)
    stop_or_warn(diagnostics, is_directory_typo, workspace)
    return PreparedPackage(
        request=request,
        listed=listed,
        payload=payload,
        order=order,
        version_info=version_info,
        publisher=_publisher(workspace, request),
        release=Release(
            folder=request.output or workspace.backend_dir,
            formats=request.formats,
            archiver=archiver,
            signer=check_formats(request.formats, plan.target.version, request.signing_key),
        ),
    )


def write(workspace: Workspace, prepared: PreparedPackage, build: BuildRecord | None) -> Published:
    request, payload, order = prepared.request, prepared.payload, prepared.order
    catalog, plan = workspace.catalog, payload.plan
    cpu_objects = package_kernels.find_cpu_objects(payload)
    misfits = package_kernels.check_cpu_objects(cpu_objects, workspace.backend, plan.target.arch)
    if fault := next(misfits, None):
        raise UserError(fault)
    # Staged files may come from anywhere, unless they say so themselves or the user does.
    ours = bool(order.files or cpu_objects) or workspace.backend is not Backend.CPU
    for_cpu = ours and workspace.backend is Backend.CPU
    socs = package_kernels.served_socs(catalog, prepared.listed, payload)
    names, chip = {soc.name for soc in socs}, spell_chip(plan.settings.chip_name)
    package = Package(
        payload=payload,
        publisher=prepared.publisher,
        requirements=prepared.version_info.requirements,
        shared_blocks=frozenset([*SHARED_BLOCKS, *request.shared_blocks]),
        cpu_objects=for_cpu,
        socs=tuple(soc.name for soc in socs if soc.variant_of not in names),
        npu_pattern="" if for_cpu else package_kernels.npu_pattern(catalog, socs, chip),
        limits=package_kernels.kernel_limits(catalog, payload) if ours else (),
        inputs=request.inputs(workspace.project),
        built=frozenset(order.files),
        displaced=_displaced(plan, request.supplies, order),
        backend=workspace.backend if ours else None,
        build=build,
    )
    return publish(package, workspace.project, prepared.release, workspace.reporter)


def _read_product(workspace: Workspace, request: PackageRequest) -> tuple[Plan, VersionInfo]:
    """Its plan, under the version and the chip that it is released for."""
    project, supplies, target = workspace.project, request.supplies, request.target
    manifest = request.manifest or _default_manifest(workspace)
    if supplies.builds and workspace.backend is Backend.CPU and not supplies.staged_arch:
        compiled_for = next((arch for arch in Arch if arch == target_machine()), None)
        target = structs.replace(target, arch=target.arch or compiled_for)
    plan = read_plan(project, manifest, target, supplies)
    version_info = read_version_info(plan, supplies)
    if (version := workspace.catalog.package.version) and not (
        target.version or version_info.version
    ):
        if not NAME_PART.fullmatch(version):
            raise _bad_setting("version", version, "1.2.0")
        plan = read_plan(project, manifest, structs.replace(target, version=version), supplies)

    # --soc names the chip where the name has one already, or where it can mean nothing else.
    by_soc = request.soc if plan.settings.chip_name or not supplies.builds else None
    if chip := request.chip_name or by_soc:
        plan = structs.replace(plan, settings=structs.replace(plan.settings, chip_name=chip))
    return plan, version_info


def _publisher(workspace: Workspace, request: PackageRequest) -> Publisher:
    """An option wins over the project's setting."""
    chosen = {}
    for key, (form, example) in PUBLISHER_FORMS.items():
        value = getattr(request.publisher, key) or getattr(workspace.catalog.package, key)
        chosen[key] = value = value.strip()
        if value and not (value.isprintable() and re.fullmatch(form, value)):
            raise _bad_setting(key, value, example)
    return Publisher(**chosen)


def _bad_setting(key: str, value: str, example: str) -> UserError:
    message = f"the package's {key} cannot be {value!r}"
    return UserError(finding("bad-value", None, message, f'write it like "{example}"'))


def _check_unversioned(
    workspace: Workspace, request: PackageRequest, payload: Payload, order: BuildOrder
) -> Iterator[Diagnostic]:
    """hccl-build's version suits what it builds for the CPU model, but no one else's product."""
    plan = payload.plan
    is_ours = order.files and workspace.backend is Backend.CPU and not request.supplies.staged
    supplied = any(node.file.source_name not in order.files for node in payload.nodes)
    if supplied and not is_ours and plan.origin.tag != "block":
        yield Diagnostic(
            code="missing-version",
            location=plan.origin,
            message=f"no version.info gives the version of {plan.settings.func_name}",
            help="list and supply one with a line Version=9.2.0, or give --package-version",
        )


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
    for block in set(request.shared_blocks) - payload.plan.blocks.keys():
        remedy = did_you_mean(block, payload.plan.blocks, otherwise="remove that --shared-block")
        yield finding("missing-block", None, f'the manifest has no block "{block}"', remedy)
    if request.supplies.with_kernels and not order.kernels:
        yield Diagnostic(
            code="no-kernels",
            location=payload.plan.origin,
            message="--with-kernels would build nothing: no entry names an object of the catalog",
            help="check the manifest, --project and --soc, or leave out --with-kernels",
        )
    yield from _check_output_folder(request.output or workspace.backend_dir, payload)
    wanted = payload.plan.target.arch
    supplied = package_kernels.find_cpu_objects(payload, skipping=order.files)
    yield from package_kernels.check_cpu_objects(supplied, workspace.backend, wanted)
    if order.files and workspace.backend is Backend.CPU and wanted != target_machine():
        message = f"the cpu backend's compiler builds for {target_machine()}, not for {wanted}"
        remedy = f"name a compiler for {wanted} in CXX, such as {wanted}-linux-gnu-g++"
        yield finding("wrong-arch", None, message, remedy)


def _check_output_folder(folder: Path, payload: Payload) -> Iterator[Diagnostic]:
    real = real_path(folder)
    for root in (each.nodes[0] for each in payload.provisions if each.nodes):
        if root.kind is Kind.DIRECTORY and real.is_relative_to(real_path(root.source)):
            message = f"{folder} is inside {root.source}, so each package would hold the last one"
            yield finding("unsafe-path", root.file.origin, message, "choose another --output")


def _source_date_epoch() -> int:
    text = os.environ.get("SOURCE_DATE_EPOCH", "").strip() or str(DEFAULT_EPOCH)
    if not re.fullmatch("[0-9]{1,10}", text) or int(text) > MAX_EPOCH:
        raise UsageError(
            f'SOURCE_DATE_EPOCH is "{text}"; set it to the seconds since 1970, at most {MAX_EPOCH}'
        )
    return int(text)
