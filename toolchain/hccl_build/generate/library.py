"""The files of the reference HCCL library, and the writing of those that come from templates."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from hccl_build import __version__
from hccl_build.build_folder import BuildFolder
from hccl_build.catalog.model import Catalog, Entry, Kernel, Soc
from hccl_build.generate.headers import header_paths
from hccl_build.generate.model_header import model_header
from hccl_build.generate.texts import rendering_inputs, write_group
from hccl_build.memo import fingerprint
from hccl_build.project import builtin_root
from hccl_build.workspace import Backend, Workspace

FOLDER = "library"
"""In the backend's folder, and in `templates/`."""
LIBRARY = "libhccl.so"
FORWARDER = "libhcomm.so"
TABLES = "catalog.cpp"

_MODEL_HEADER = "kernel_operator.h"
_FUSED_TABLES = "include/fused_tables.h"
_RENDERED = (
    *("include/hccl/hccl_types.h", TABLES),
    *("hccl.pc", "hccl-config.cmake", "hccl-config-version.cmake"),
)
# Like the vendor's host, the library knows these objects, and none that a project adds beside them.
_COLLECTIVES = "hccl_aiv_"
_LAUNCHED_OBJECTS = (_COLLECTIVES, "dynamic_")
_GENERATIONS = ("910B", "910_93", "950")
"""Those whose collectives it has. On other chips it only runs users' kernels."""
_REPORTED_NAMES = {"950": "950PR"}


@dataclass(frozen=True, slots=True)
class Chip:
    """A SoC that the library can simulate."""

    soc: Soc
    name: str
    aliases: list[str]
    generation: str
    entries: tuple[int, ...]


def library_files(
    workspace: Workspace, listed: Collection[str], kernels: Iterable[Kernel]
) -> dict[str, Path]:
    """By name. None unless a manifest lists both the library and collectives for it to launch."""
    if workspace.backend is not Backend.CPU or LIBRARY not in listed:
        return {}
    if not any(kernel.name.startswith(_COLLECTIVES) for kernel, _ in _launched_entries(kernels)):
        return {}
    names = (LIBRARY, FORWARDER, _MODEL_HEADER, *_RENDERED)
    made = [workspace.backend_dir / FOLDER / name for name in names]
    toolchain = builtin_root() / "toolchain/cpu"
    written = [*toolchain.glob("hccl/include/**/*.h"), *toolchain.glob("mc2/include/**/*.h")]
    paths = [*made, *header_paths(workspace), *sorted(written)]
    return {path.name: path for path in paths if path.name in listed}


def launched_kernels(catalog: Catalog, soc: Soc) -> list[Kernel]:
    """The objects that the library loads when a program calls collectives on that chip."""
    return [
        kernel
        for kernel in catalog.kernels
        if kernel.block == catalog.block
        and kernel.name.startswith(_LAUNCHED_OBJECTS)
        and any(map(soc.overlaps, kernel.socs))
    ]


def generate_library(workspace: Workspace) -> None:
    top, header = workspace.backend_dir.name, model_header()

    def render() -> dict[str, str]:
        texts = _render(workspace) | {_MODEL_HEADER: header}
        return {f"{top}/{FOLDER}/{name}": text for name, text in texts.items()}

    inputs = fingerprint(rendering_inputs(workspace.project), header)
    write_group(BuildFolder(workspace.build_dir), f"{top} library", inputs, render)


def _render(workspace: Workspace) -> dict[str, str]:
    from hccl_build.catalog.enums import load_enums
    from hccl_build.templates import Templates
    from hccl_build.tiling.headers import render_fused_tables

    templates = Templates(workspace.project)
    catalog = workspace.catalog
    # The library plays hcomm's host, so it never loads hccl's objects.
    kernels = [kernel for kernel in catalog.kernels if kernel.block != "HcclLib"]
    entries = _launched_entries(kernels)
    chips = _chips(catalog, [entry for _, entry in entries])
    enums = load_enums(workspace.project)
    texts = {
        name: templates.render(
            f"{FOLDER}/{Path(name).name}.j2",
            dtypes=catalog.dtypes,
            enums=enums,
            entries=entries,
            chips=chips,
            entry_lists=list(dict.fromkeys(chip.entries for chip in chips)),
            version=__version__,
        )
        for name in _RENDERED
    }
    return texts | {_FUSED_TABLES: render_fused_tables(workspace.project, kernels)}


def _launched_entries(kernels: Iterable[Kernel]) -> list[tuple[Kernel, Entry]]:
    return [
        (kernel, entry)
        for kernel in kernels
        if kernel.name.startswith(_LAUNCHED_OBJECTS)
        for entry in kernel.entries
        if len(entry.dtypes) == 1 and not entry.layout.is_superkernel
    ]


def _chips(catalog: Catalog, entries: list[Entry]) -> list[Chip]:
    """A generation's name stands for its usual model, before any chip that has it as an alias."""
    owners = {name: soc.name for soc in catalog.socs for name in (soc.name, *soc.aliases)}
    names = {soc.name for soc in catalog.socs}
    for generation in (soc.generation for soc in catalog.socs):
        if generation and generation.usual_soc in names:
            stand_ins = [name for name, owner in owners.items() if owner == generation.name]
            owners |= dict.fromkeys([generation.name, *stand_ins], generation.usual_soc)
    return [
        Chip(
            soc,
            f"Ascend{_REPORTED_NAMES.get(soc.name, soc.name)}",
            [name for name, owner in owners.items() if owner == soc.name],
            soc.generation.name if soc.generation.name in _GENERATIONS else "Other",
            tuple(index for index, entry in enumerate(entries) if _runs_on(entry, soc)),
        )
        for soc in catalog.socs
        if soc.generation and soc.name in owners.values()
    ]


def _runs_on(entry: Entry, soc: Soc) -> bool:
    return any(other.name in (soc.name, soc.variant_of) for other in entry.socs)
