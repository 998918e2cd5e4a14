"""The steps from a manifest to written packages, for `package` and `install`."""

from collections.abc import Mapping
from pathlib import Path

from hccl_build.catalog.load import load_catalog
from hccl_build.cli.build_order import BuildOrder, fulfil, order_for
from hccl_build.cli.manifests import check_payload, host_arch, read_plan
from hccl_build.cli.package_request import PackageRequest
from hccl_build.cli.reports import stop_or_pass_over
from hccl_build.cli.terminal import progress_bar
from hccl_build.delivery.elf import cpu_object_arch
from hccl_build.delivery.input_checks import unprovided
from hccl_build.delivery.package import Package
from hccl_build.delivery.payload import find_payload
from hccl_build.delivery.publish import publish
from hccl_build.diagnostics import UserError
from hccl_build.manifest.coverage import check_coverage
from hccl_build.manifest.plan import Arch, Kind, Plan
from hccl_build.manifest.rules import finding
from hccl_build.manifest.vocabulary import is_directory_typo
from hccl_build.workspace import Backend, Workspace

ABSENCES = ("missing-file", "missing-library", "stale-src-path")
DEFAULT_PRODUCTS = {Backend.CPU: "hcomm-cpu.xml", Backend.CANN: "hcomm.xml"}


def make_package(workspace: Workspace, request: PackageRequest) -> tuple[Package, list[Path]]:
    """Checks all that it can before it builds. Returns the package and the paths written."""
    catalog = load_catalog(workspace.project)
    plan = _plan(workspace, request)
    building = request.supplies.staged is None
    order = order_for(workspace, catalog, plan) if building else BuildOrder()
    built = order.files
    payload = find_payload(plan, request.supplies, built)

    diagnostics = [*check_payload(payload, request.supplies), *unprovided(payload)]
    if building:
        origins = {kernel.object_name: kernel.origin for kernel in catalog.kernels}
        diagnostics += check_coverage(plan, catalog.block, origins)
    if request.allow_missing:  # The summary names what is left out.
        diagnostics = [each for each in diagnostics if each.code not in ABSENCES]
    stop_or_pass_over(diagnostics, is_directory_typo)

    cpu_objects = {name: host_arch() for name in built if workspace.backend is Backend.CPU}
    for node in payload.nodes:
        supplied = node.kind is Kind.FILE and node.file.source_name not in built
        if supplied and (arch := cpu_object_arch(node.source)):
            cpu_objects[node.source.name] = arch
    _check_arch(cpu_objects, plan.target.arch)

    ours = built.keys() | cpu_objects.keys()
    kernels = [kernel for kernel in catalog.kernels if kernel.object_name in ours]
    package = Package(
        payload=payload,
        cpu_objects=bool(cpu_objects),
        socs=tuple(sorted({soc.name for kernel in kernels for soc in kernel.socs})),
        limits=tuple(dict.fromkeys(limit for kernel in kernels for limit in kernel.limits)),
        inputs=request.inputs(workspace.project),
    )
    fulfil(workspace, order)
    with progress_bar("package") as progress:
        output = request.output or workspace.backend_dir
        return package, publish(package, workspace.project, output, request.formats, progress)


def _plan(workspace: Workspace, request: PackageRequest) -> Plan:
    project = workspace.project
    product = DEFAULT_PRODUCTS[workspace.backend]
    path = request.manifest or project.files("packaging", product)[product]
    return read_plan(project, path, request.target, request.supplies)


def _check_arch(cpu_objects: Mapping[str, Arch], wanted: Arch) -> None:
    for name, arch in cpu_objects.items():
        if arch is not wanted:
            message = f"{name} is a CPU object for {arch}, but the package is for {wanted}"
            remedy = f"give --arch {arch}, or build and package on an {wanted} machine"
            raise UserError(finding("wrong-arch", None, message, remedy))
