"""Joins the stages that lead to a package, so that what ships is what passed.

Every object is built before the first one runs, and none after. An edit that is saved during the
build stops the command, and a later one has no effect on it.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from hccl_build.catalog.model import Catalog, Kernel
from hccl_build.compile.build import BuildResult, model_workspace
from hccl_build.delivery.package import BuildRecord, Verified
from hccl_build.delivery.publish import Published
from hccl_build.delivery.supplies import Supplies
from hccl_build.delivery.writers.members import sha256_of
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.manifest.plan import TargetRequest
from hccl_build.pipeline.build import build
from hccl_build.pipeline.findings import fails, stop_or_warn
from hccl_build.pipeline.hosts import check_hosts, served_hosts
from hccl_build.pipeline.package import PackageRequest, prepare, write
from hccl_build.pipeline.passes import Passes
from hccl_build.pipeline.validate import Validation, validate
from hccl_build.pipeline.verify import get_ready, verify_built
from hccl_build.project import Project, builtin_root
from hccl_build.verify.plans.planner import with_partners
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.verify.verification import Verification

SOURCE_FOLDERS = ("kernels", "templates", "checks")


@dataclass(frozen=True, slots=True)
class Verdict:
    kernels: Sequence[Kernel]
    unchanged: int  # How many of them had passed before.
    run: "Verification | None"  # None if nothing was left to run.

    @property
    def passed(self) -> bool:
        return not (self.run and self.run.failures)


StageResult: TypeAlias = Validation | BuildResult | Verdict | Published


def ship(
    workspace: Workspace, request: PackageRequest, *, everything: bool = False
) -> Iterator[StageResult]:
    """Yields the result of each stage as it ends, and stops at the first that fails.

    With `everything`, all manifests are validated first, and the kernels of the default block are
    built and verified even if the package does not hold them.
    """
    sources = _folder_digests(workspace.project)
    if everything:
        validation = validate(workspace, (), TargetRequest(), Supplies())
        yield validation
        if fails(validation.diagnostics):
            return
    prepared = prepare(workspace, request)
    catalog, order = workspace.catalog, prepared.order
    faults = check_hosts(catalog, prepared.listed, prepared.payload, order.files)
    stop_or_warn(faults, lambda _: False, workspace)

    record = None
    if kernels := _kernels_to_build(catalog, order.kernels, everything=everything):
        sources |= _source_file_digests(workspace.project, kernels)
        model = model_workspace(workspace) if request.verify else None
        built = _build(workspace, model, kernels, with_library=order.with_library)
        yield built
        _check_unchanged(workspace.project, kernels, sources)
        if model:
            verdict = _judge(model, kernels)
            yield verdict
            if not verdict.passed:
                return
        if order.kernels:
            record = BuildRecord(
                compiler=built.compiler,
                sources=sources,
                objects=_object_digests(workspace, order.kernels),
                verified=_what_runs(workspace, model),
                hosts=served_hosts(workspace, order.kernels),
            )
    yield write(workspace, prepared, record)


def _kernels_to_build(
    catalog: Catalog, shipped: Sequence[Kernel], *, everything: bool
) -> list[Kernel]:
    names = {kernel.name for kernel in shipped}
    kernels = [
        kernel
        for kernel in catalog.kernels
        if kernel.name in names or (everything and kernel.block == catalog.block)
    ]
    return with_partners(kernels, catalog)


def _build(
    workspace: Workspace, model: Workspace | None, kernels: Sequence[Kernel], *, with_library: bool
) -> BuildResult:
    """Objects that cannot run here are judged by CPU objects of the same sources, in `model`."""
    meanwhile = partial(get_ready, kernels) if model else None
    built = build(
        workspace,
        kernels,
        with_runtime=model is workspace,
        with_library=with_library,
        meanwhile=meanwhile,
    )
    if model and model is not workspace:
        build(model, kernels, with_runtime=True)
        # Both saw the same headers, wherever those lie, if building again changes neither.
        for each in (workspace, model):
            before = _object_digests(each, kernels)
            build(each, kernels)
            if changed := before.items() ^ _object_digests(each, kernels).items():
                raise _edited(f"a source of {min(changed)[0]} changed")
    return built


def _what_runs(workspace: Workspace, model: Workspace | None) -> Verified:
    if not model:
        return Verified.NO
    return Verified.OBJECTS if model is workspace else Verified.SOURCES


def _judge(model: Workspace, kernels: Sequence[Kernel]) -> Verdict:
    passes = Passes(model)
    passed, have_passed_together = passes.find(kernels)
    if have_passed_together:
        return Verdict(kernels, len(kernels), None)
    verdict = Verdict(kernels, len(passed), verify_built(model, kernels, passed))
    if verdict.passed:
        passes.record(kernels)
    return verdict


def _folder_digests(project: Project) -> dict[str, str]:
    return {
        f"{folder}/{name}": sha256_of(path)
        for folder in SOURCE_FOLDERS
        for name, path in project.files(folder, "**/*").items()
    }


def _source_file_digests(project: Project, kernels: Sequence[Kernel]) -> dict[str, str]:
    """A family's `source` and `tiling` may lie outside the project's usual folders."""
    root = (project.overlay or builtin_root()).resolve()
    files = {file for kernel in kernels for file in (kernel.source, *kernel.tiling) if file}
    return {os.path.relpath(file, root): sha256_of(file) for file in sorted(files)}


def _object_digests(workspace: Workspace, kernels: Sequence[Kernel]) -> dict[str, str]:
    return {k.object_name: sha256_of(workspace.objects_dir / k.object_name) for k in kernels}


def _check_unchanged(
    project: Project, kernels: Sequence[Kernel], before: Mapping[str, str]
) -> None:
    after = _folder_digests(project) | _source_file_digests(project, kernels)
    if changed := before.items() ^ after.items():
        raise _edited(f"{min(changed)[0]} changed")


def _edited(what: str) -> UserError:
    return UserError(
        Diagnostic(
            code="source-changed",
            message=f"{what} during the build, so no package was written",
            help="run the command again",
        )
    )
