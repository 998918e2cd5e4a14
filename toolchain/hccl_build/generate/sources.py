"""Writes kernels' sources, and loads Jinja only if one may have changed."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

import hccl_build
from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.files import write_if_changed
from hccl_build.generate.headers import generate_headers
from hccl_build.memo import fingerprint, remembered
from hccl_build.workspace import Workspace

# The code that a template can reach.
_RENDERING_CODE = ("templates.py", "catalog/model.py", "catalog/vocabulary.py")


class _Written(msgspec.Struct):
    """For each source, the fingerprint of its text together with all that it was made from."""

    sources: dict[str, bytes] = msgspec.field(default_factory=dict)


def generate_sources(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    folder = workspace.sources_dir
    shared_inputs = _shared_inputs(workspace)

    def state(kernel: Kernel) -> bytes:
        source = folder / kernel.source_name
        return fingerprint(shared_inputs, kernel, source.is_file() and source.read_bytes())

    generate_headers(workspace, shared_inputs)
    folder.mkdir(parents=True, exist_ok=True)
    with remembered(workspace.build_dir / ".sources", _Written) as written:
        for dead in written.sources.keys() - {k.source_name for k in workspace.catalog.kernels}:
            (folder / dead).unlink(missing_ok=True)
            del written.sources[dead]
        if stale := [k for k in kernels if written.sources.get(k.source_name) != state(k)]:
            _render(workspace, stale)
            written.sources |= {kernel.source_name: state(kernel) for kernel in stale}


def _shared_inputs(workspace: Workspace) -> bytes:
    """Any template can import any other. Rendering is quick, and equal sources stay untouched."""
    package = Path(hccl_build.__file__).parent
    files = workspace.project.files("templates", "**/*")
    return fingerprint(
        {name: path.read_bytes() for name, path in files.items()},
        [(package / name).read_bytes() for name in _RENDERING_CODE],
    )


def _render(workspace: Workspace, kernels: Sequence[Kernel]) -> None:
    from hccl_build.templates import Templates

    templates = Templates(workspace.project)
    faults: dict[Location | None, Diagnostic] = {}  # Many kernels share a template's mistake.
    for kernel in kernels:
        try:
            source = templates.render(kernel.template, kernel.origin, kernel=kernel)
        except UserError as error:
            for fault in error.diagnostics:
                faults.setdefault(fault.location, fault)
        else:
            write_if_changed(workspace.sources_dir / kernel.source_name, source)
    if faults:
        raise UserError(*faults.values())
