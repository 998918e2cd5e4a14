"""Writes the sources of the kernels that have a template."""

from collections.abc import Mapping, Sequence

from hccl_build.build_folder import BuildFolder
from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.generate import headers
from hccl_build.generate.texts import MEMO, Generated, rendering_inputs, state_of
from hccl_build.memo import remembered
from hccl_build.workspace import Workspace

_GROUP = "sources"


def generate_sources(
    workspace: Workspace, kernels: Sequence[Kernel], *, prune: bool = True
) -> None:
    """With `prune`, what was written for something that has left the catalog is deleted."""
    folder = BuildFolder(workspace.build_dir)
    inputs = rendering_inputs(workspace.project)
    header_names = headers.generate_headers(workspace, folder, inputs)
    with remembered(folder.root / MEMO, Generated) as memo:
        stale = {
            name: kernel
            for name, kernel in _by_source(workspace, kernels).items()
            if memo.states.get(name) != state_of(folder, inputs, name)
        }
        if stale:
            folder.write(_GROUP, _render(workspace, stale))
            memo.states |= {name: state_of(folder, inputs, name) for name in stale}
    if prune:
        alive = _by_source(workspace, workspace.catalog.kernels)
        folder.prune({_GROUP: alive, headers.GROUP: header_names})


def _by_source(workspace: Workspace, kernels: Sequence[Kernel]) -> dict[str, Kernel]:
    sources = workspace.sources_dir.name
    return {f"{sources}/{kernel.source_name}": kernel for kernel in kernels if kernel.template}


def _render(workspace: Workspace, kernels: Mapping[str, Kernel]) -> dict[str, str]:
    from hccl_build.templates import Templates

    templates = Templates(workspace.project)
    texts = {}
    faults: dict[Location | None, Diagnostic] = {}  # Many kernels share a template's mistake.
    for name, kernel in kernels.items():
        try:
            texts[name] = templates.render(kernel.template, kernel.origin, kernel=kernel)
        except UserError as error:
            for fault in error.diagnostics:
                faults.setdefault(fault.location, fault)
    if faults:
        raise UserError(*faults.values())
    return texts
