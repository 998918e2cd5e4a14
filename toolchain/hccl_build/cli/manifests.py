"""Where manifests meet the catalog, which `manifest/` does not know."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from hccl_build.catalog.load import load_catalog
from hccl_build.diagnostics import Diagnostic, Location, Severity, UserError, did_you_mean
from hccl_build.manifest.coverage import check_coverage
from hccl_build.manifest.load import Manifest, load_manifest, without_included
from hccl_build.manifest.plan import Arch, Plan
from hccl_build.manifest.resolve import resolve
from hccl_build.project import Project


def default_version() -> str:
    return version("hccl-build")


def fails(diagnostics: Iterable[Diagnostic], *, strict: bool = False) -> bool:
    fatal = {Severity.ERROR, Severity.WARNING} if strict else {Severity.ERROR}
    return any(diagnostic.severity in fatal for diagnostic in diagnostics)


def inspect_manifests(project: Project, path: Path | None) -> tuple[list[Plan], list[Diagnostic]]:
    """A plan for `path`, or for each of the project's products, and all that is wrong with them."""
    found: list[Diagnostic] = []
    manifests: list[Manifest] = []
    for each in [path] if path else project.files("packaging", "*.xml").values():
        with _collecting(found):
            manifests.append(load_manifest(each, project.search_path("packaging")))

    plans: list[Plan] = []
    for manifest in without_included(manifests):
        with _collecting(found):
            variants = [resolve(manifest, arch=arch, version=default_version()) for arch in Arch]
            plans.append(variants[0])
            found += _merged(variants)

    with _collecting(found):
        catalog = load_catalog(project)
        built = {kernel.object_name: kernel.origin for kernel in catalog.kernels}
        if not path and not fails(found):
            found += _check_block_exists(plans, catalog.block, built)
        for plan in plans:
            found += check_coverage(plan, catalog.block, built)
    return plans, in_reading_order(found)


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once, although products share blocks."""

    def place(diagnostic: Diagnostic) -> tuple[Path, int]:
        location = diagnostic.location or Location(Path())
        return location.file, location.line or 0

    return sorted(dict.fromkeys(diagnostics), key=place)


@contextmanager
def _collecting(found: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        found += error.diagnostics


def _merged(variants: Sequence[Plan]) -> list[Diagnostic]:
    """Most faults show on every architecture, with only the paths in their messages differing."""
    merged: list[Diagnostic] = []
    for plan in variants:
        seen = {(diagnostic.location, diagnostic.code) for diagnostic in merged}
        merged += [new for new in plan.diagnostics if (new.location, new.code) not in seen]
    return merged


def _check_block_exists(
    plans: Sequence[Plan], block: str, built: Mapping[str, Location]
) -> Iterator[Diagnostic]:
    blocks = {name for plan in plans for name in plan.blocks}
    if built and block not in blocks:
        yield Diagnostic(
            code="missing-block",
            message=f'the catalog fills the block "{block}", which is not in packaging/',
            help=did_you_mean(block, blocks, otherwise=f"add packaging/{block}.xml"),
        )
