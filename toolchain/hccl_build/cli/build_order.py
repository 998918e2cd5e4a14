"""Where the build meets a manifest: which of its files the build provides."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hccl_build.catalog.model import Catalog, Kernel
from hccl_build.generate.library import library_files
from hccl_build.manifest.plan import Plan
from hccl_build.workspace import Workspace


class BuildOrder(NamedTuple):
    kernels: tuple[Kernel, ...] = ()
    # By the name that a <file> gives. They win over supplied files, and need not exist yet.
    files: Mapping[str, Path] = {}
    with_library: bool = False


def order_for(workspace: Workspace, catalog: Catalog, plan: Plan) -> BuildOrder:
    """Builds nothing, so that `validate` can ask too."""
    listed = {file.source_name for file in plan.files}
    kernels = tuple(kernel for kernel in catalog.kernels if kernel.object_name in listed)
    files = {kernel.object_name: workspace.objects_dir / kernel.object_name for kernel in kernels}
    library = library_files(workspace, listed, kernels)
    return BuildOrder(kernels, files | library, with_library=bool(library))


def fulfil(workspace: Workspace, order: BuildOrder) -> str | None:
    """Brings every file of the order up to date. Returns the compiler's name and version."""
    from hccl_build.cli.build_command import run_build

    if not order.kernels:
        return None
    return run_build(workspace, order.kernels, with_library=order.with_library).compiler
