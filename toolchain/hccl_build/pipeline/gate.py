"""Joins the stages that lead to a package, so that what ships is what passed.

Every object is built before the first one runs, and none after. An edit that is saved during the
build stops the command, and a later one has no effect on it.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from hccl_build.catalog.model import Kernel
from hccl_build.compile.build import BuildResult, model_workspace
from hccl_build.delivery.package import BuildRecord, Verified
from hccl_build.delivery.publish import Published
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.manifest.plan import TargetRequest
from hccl_build.pipeline.build import build
from hccl_build.pipeline.findings import fails, stop_or_warn
from hccl_build.pipeline.hosts import check_hosts, served_hosts
from hccl_build.pipeline.package import PackageRequest, prepare, write
from hccl_build.pipeline.passes import Passes
from hccl_build.pipeline.validate import Validation, validate
from hccl_build.pipeline.verify import verify_built
from hccl_build.project import Project, builtin_root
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
    project = workspace.project
    sources = _folder_digests(project)
    if everything:
        validation = validate(workspace, (), TargetRequest(), Supplies())
        yield validation
        if fails(validation.diagnostics):
            return
    prepared = prepare(workspace, request)
    catalog, order = workspace.catalog, prepared.order
    faults = check_hosts(catalog, prepared.listed, prepared.payload, order.files)
    stop_or_warn(faults, lambda _: False, workspace)
    shipped = {kernel.name for kernel in order.kernels}
    kernels = [
        kernel
        for kernel in catalog.kernels
        if kernel.name in shipped or (everything and kernel.block == catalog.block)
    ]
    if not kernels:
        yield write(workspace, prepared, None)
        return

    sources |= _source_file_digests(project, kernels)
    # Objects that cannot run here are judged by CPU objects of the same sources.
    model = model_workspace(workspace) if request.verify else None
    built = build(
        workspace, kernels, with_runtime=model is workspace, with_library=order.with_library
    )
    yield built
    if model and model is not workspace:
        build(model, kernels, with_runtime=True)
        _check_still_current(workspace, model, kernels=kernels)
    _check_unchanged(sources, _folder_digests(project) | _source_file_digests(project, kernels))

    verified = Verified.NO
    if model:
        verdict = _judge(model, kernels)
        yield verdict
        if not verdict.passed:
            return
        verified = Verified.OBJECTS if model is workspace else Verified.SOURCES
    objects = {k.object_name: _sha256(order.files[k.object_name]) for k in order.kernels}
    record = BuildRecord(
        compiler=built.compiler,
        sources=sources,
        objects=objects,
        verified=verified,
        hosts=served_hosts(workspace, order.kernels),
    )
    yield write(workspace, prepared, record if objects else None)


def _judge(model: Workspace, kernels: Sequence[Kernel]) -> Verdict:
    passes = Passes(model, kernels)
    if passes.passed_together():
        return Verdict(kernels, len(kernels), None)
    passed = passes.passed_alone()
    verdict = Verdict(kernels, len(passed), verify_built(model, kernels, passed))
    if verdict.passed:
        passes.record()
    return verdict


def _folder_digests(project: Project) -> dict[str, str]:
    return {
        f"{folder}/{name}": _sha256(path)
        for folder in SOURCE_FOLDERS
        for name, path in project.files(folder, "**/*").items()
    }


def _source_file_digests(project: Project, kernels: Sequence[Kernel]) -> dict[str, str]:
    """A family's `source` may lie outside the project's usual folders."""
    root = project.overlay or builtin_root()
    return {
        os.path.relpath(k.source, root.resolve()): _sha256(k.source) for k in kernels if k.source
    }


def _sha256(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()


def _check_unchanged(before: Mapping[str, str], after: Mapping[str, str]) -> None:
    if changed := before.items() ^ after.items():
        raise _edited(f"{min(changed)[0]} changed")


def _check_still_current(*workspaces: Workspace, kernels: Sequence[Kernel]) -> None:
    """Two builds saw the same sources if both are up to date at the end, wherever those lie."""
    for workspace in workspaces:
        again = build(workspace, kernels)
        if stale := [*again.compiled, *again.cached]:
            raise _edited(f"a source of {stale[0]} changed")


def _edited(what: str) -> UserError:
    return UserError(
        Diagnostic(
            code="source-changed",
            message=f"{what} during the build, so no package was written",
            help="run the command again",
        )
    )
