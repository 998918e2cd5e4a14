"""Tells which files of a build folder release 0.1.0 made, from the memos that it left there."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

OBSOLETE = "obsolete"
"""The group of the files that no build makes any more."""

_LIBRARY_TEXTS = (
    *("catalog.cpp", "kernel_operator.h", "include/fused_tables.h", "include/hccl/hccl_types.h"),
    *("hccl.pc", "hccl-config.cmake", "hccl-config-version.cmake"),
)


def files_of_first_release(root: Path) -> dict[str, str]:
    """Each file's group, as `BuildFolder` records it."""
    try:
        sources = list(_memo(root / ".sources")["sources"])
        groups = {".sources": OBSOLETE} | {f"sources/{name}": "sources" for name in sources}
        if headers := _memo(root / ".headers"):
            groups[".headers"] = OBSOLETE
            groups |= {f"include/{name}": "headers" for name in headers["names"]}
        for backend in ("cpu", "cann"):
            for name, group in _backend_files(root / backend, sources):
                groups[f"{backend}/{name}"] = group
    except (LookupError, TypeError, ValueError):  # No such memos, or somebody else's files.
        return {}
    return {name: group for name, group in groups.items() if os.path.lexists(root / name)}


def _backend_files(folder: Path, sources: list[str]) -> Iterator[tuple[str, str]]:
    backend = folder.name
    # Even a dry run made this link, and the files that follow.
    if not (folder / "include/kernel_tiling/hccl_structs.h").is_symlink():
        return
    yield "compile_commands.json", backend
    for link in filter(Path.is_symlink, [folder / "toolchain", *folder.glob("include/**/*")]):
        yield link.relative_to(folder).as_posix(), f"{backend} links"
    for source in sources:
        yield f"units/{source}", f"{backend} kernel {Path(source).stem}"

    outputs = _memo(folder / ".ledger").get("outputs", {})
    for output, (kernel, files, *_) in outputs.items():
        stems = {output.removesuffix(".o"), output, *([f"units/{kernel}"] if kernel else [])}
        leftovers = [f"{stem}{suffix}" for stem in stems for suffix in (".d", ".o")]
        for name in [*map(os.fsdecode, files), *leftovers]:
            yield name, f"{backend} kernel {kernel}" if kernel else backend
    if outputs:
        yield from ((name, OBSOLETE) for name in (".ledger", "build.ninja", ".ninja_log"))
        yield "failure.log", f"{backend} log"
    if "library/libhccl.so" in outputs:
        yield from ((f"library/{name}", f"{backend} library") for name in _LIBRARY_TEXTS)


def _memo(path: Path) -> dict[str, Any]:
    return msgspec.msgpack.decode(path.read_bytes(), type=dict) if path.is_file() else {}
