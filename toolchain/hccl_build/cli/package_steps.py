"""The steps from a manifest to written packages, for `package` and `install`."""

import platform
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from hccl_build.catalog.load import load_catalog
from hccl_build.cli.build_command import run_build
from hccl_build.cli.manifests import default_version, fails, in_reading_order
from hccl_build.cli.package_request import PackageRequest
from hccl_build.cli.terminal import progress_bar
from hccl_build.delivery.cpu_objects import cpu_object_arch
from hccl_build.delivery.package import Package
from hccl_build.delivery.payload import find_payload
from hccl_build.delivery.publish import publish
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.manifest.coverage import check_coverage
from hccl_build.manifest.load import load_manifest
from hccl_build.manifest.plan import Arch, Plan
from hccl_build.manifest.resolve import resolve
from hccl_build.workspace import Backend, Workspace

DEFAULT_PRODUCTS = {Backend.CPU: "hcomm-cpu.xml", Backend.CANN: "hcomm.xml"}


def make_package(workspace: Workspace, request: PackageRequest) -> tuple[Package, list[Path]]:
    """Checks all that it can before it builds. Returns the package and the paths written."""
    catalog = load_catalog(workspace.project)
    plan = _plan(workspace, request)
    building = request.supplies.staged is None
    diagnostics = list(plan.diagnostics)
    if building:
        origins = {kernel.object_name: kernel.origin for kernel in catalog.kernels}
        diagnostics += check_coverage(plan, catalog.block, origins)
    _report(diagnostics)

    listed = {file.path.name for file in plan.files}
    to_build = [kernel for kernel in catalog.kernels if building and kernel.object_name in listed]
    built = {kernel.object_name: workspace.objects_dir / kernel.object_name for kernel in to_build}
    payload = find_payload(plan, request.supplies, built)

    cpu_objects = {name: _host_arch() for name in built if workspace.backend is Backend.CPU}
    for file, source in payload.sources.items():
        if file.path.name not in built and (arch := cpu_object_arch(source)):
            cpu_objects[file.path.name] = arch
    _check_arch(cpu_objects, plan.arch)

    ours = built.keys() | cpu_objects.keys()
    kernels = [kernel for kernel in catalog.kernels if kernel.object_name in ours]
    package = Package(
        plan=plan,
        payload=payload,
        cpu_objects=bool(cpu_objects),
        socs=tuple(sorted({soc.name for kernel in kernels for soc in kernel.socs})),
        limits=tuple(dict.fromkeys(limit for kernel in kernels for limit in kernel.limits)),
        inputs=request.inputs(workspace.project),
    )
    if to_build:
        run_build(workspace, to_build)
    with progress_bar("package") as progress:
        output = request.output or workspace.backend_dir
        return package, publish(package, workspace.project, output, request.formats, progress)


def _plan(workspace: Workspace, request: PackageRequest) -> Plan:
    project = workspace.project
    product = DEFAULT_PRODUCTS[workspace.backend]
    path = request.manifest or project.files("packaging", product)[product]
    return resolve(
        load_manifest(path, project.search_path("packaging")),
        arch=request.arch or _host_arch(),
        version=request.version or default_version(),
    )


def _report(diagnostics: Sequence[Diagnostic]) -> None:
    if fails(diagnostics):
        raise UserError(*in_reading_order(diagnostics))
    for warning in in_reading_order(diagnostics):
        click.echo(warning, err=True)


def _host_arch() -> Arch:
    try:
        return Arch(platform.machine())
    except ValueError:
        raise UserError(
            Diagnostic(
                code="wrong-arch",
                message=f"CANN has no packages for this machine's {platform.machine()}",
                help=f"give --staged and --arch, or use {' or '.join(Arch)}",
            )
        ) from None


def _check_arch(cpu_objects: Mapping[str, Arch], wanted: Arch) -> None:
    for name, arch in cpu_objects.items():
        if arch is not wanted:
            raise UserError(
                Diagnostic(
                    code="wrong-arch",
                    message=f"{name} is a CPU object for {arch}, but the package is for {wanted}",
                    help=f"give --arch {arch}, or build and package on an {wanted} machine",
                )
            )
