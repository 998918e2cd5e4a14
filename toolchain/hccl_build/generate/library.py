"""The files of the reference HCCL library, and the writing of those that come from templates."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from hccl_build import __version__
from hccl_build.catalog.model import Catalog, Entry, Kernel, Soc
from hccl_build.files import write_if_changed
from hccl_build.generate.headers import header_paths
from hccl_build.generate.model_header import model_header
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
_LAUNCHED_OBJECTS = ("hccl_aiv_", "dynamic_")
_GENERATIONS = {"mesh": "950", "crossnode": "910_93", "server": "910B"}
# Programs and people name a generation, but a real chip is always one of its models.
_USUAL_MODELS = {"910B": "910B1", "910_93": "910_9391"}
_REPORTED_NAMES = {"950": "950PR"}


class Chip(NamedTuple):
    """A SoC that the library can simulate."""

    soc: Soc
    name: str
    aliases: list[str]
    generation: str
    entries: list[int]


def library_files(
    workspace: Workspace, listed: Collection[str], kernels: Iterable[Kernel]
) -> dict[str, Path]:
    """By name. None unless a manifest lists both the library and collectives for it to launch."""
    if workspace.backend is not Backend.CPU or LIBRARY not in listed:
        return {}
    if not any(entry.layout in _GENERATIONS for _, entry in _launched_entries(kernels)):
        return {}
    names = (LIBRARY, FORWARDER, _MODEL_HEADER, *_RENDERED)
    made = [workspace.backend_dir / FOLDER / name for name in names]
    toolchain = builtin_root() / "toolchain/cpu"
    written = [*toolchain.glob("hccl/include/**/*.h"), *toolchain.glob("mc2/include/**/*.h")]
    paths = [*made, *header_paths(workspace), *sorted(written)]
    return {path.name: path for path in paths if path.name in listed}


def generate_library(workspace: Workspace) -> None:
    from hccl_build.catalog.enums import load_enums
    from hccl_build.templates import Templates
    from hccl_build.tiling.headers import render_fused_tables

    folder = workspace.backend_dir / FOLDER
    templates = Templates(workspace.project)
    catalog = workspace.catalog
    entries = _launched_entries(catalog.kernels)
    chips = _chips(catalog, [entry for _, entry in entries])
    enums = load_enums(workspace.project)
    for name in _RENDERED:
        text = templates.render(
            f"{FOLDER}/{Path(name).name}.j2",
            dtypes=catalog.dtypes,
            enums=enums,
            entries=entries,
            chips=chips,
            version=__version__,
        )
        write_if_changed(folder / name, text)
    write_if_changed(
        folder / _FUSED_TABLES, render_fused_tables(workspace.project, catalog.kernels)
    )
    write_if_changed(folder / _MODEL_HEADER, model_header())


def _launched_entries(kernels: Iterable[Kernel]) -> list[tuple[Kernel, Entry]]:
    return [
        (kernel, entry)
        for kernel in kernels
        if kernel.name.startswith(_LAUNCHED_OBJECTS)
        for entry in kernel.entries
        if len(entry.dtypes) == 1 and not entry.layout.is_superkernel
    ]


def _chips(catalog: Catalog, entries: list[Entry]) -> list[Chip]:
    names = {soc.name for soc in catalog.socs}
    usual_models = {name: model for name, model in _USUAL_MODELS.items() if model in names}
    chips = []
    for soc in catalog.socs:
        own = [index for index, entry in enumerate(entries) if _runs_on(entry, soc)]
        layouts = {entries[index].layout for index in own}
        generation = next((g for layout, g in _GENERATIONS.items() if layout in layouts), None)
        if not generation or soc.name in usual_models:
            continue
        aliases = [soc.name, *soc.aliases]
        if usual_models.get(generation) == soc.name:
            parents = [other for other in catalog.socs if other.name == generation]
            aliases += [generation, *(alias for parent in parents for alias in parent.aliases)]
        name = f"Ascend{_REPORTED_NAMES.get(soc.name, soc.name)}"
        chips.append(Chip(soc, name, aliases, generation, own))
    return chips


def _runs_on(entry: Entry, soc: Soc) -> bool:
    return any(other.name in (soc.name, soc.variant_of) for other in entry.socs)
