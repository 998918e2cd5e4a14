"""Shows a project's headers to the compiler under the same names in every checkout."""

from collections.abc import Mapping
from pathlib import Path

from hccl_build.workspace import Workspace

INCLUDE = "include"
"""The folder, inside a backend's, in which each header is a link to the file that wins."""


def link_headers(workspace: Workspace) -> list[str]:
    """Returns the links' paths, relative to the backend's folder."""
    folder = workspace.backend_dir
    generated = sorted(workspace.include_dir.resolve().glob("kernel_tiling/*.h"))
    files = {f"kernel_tiling/{file.name}": file for file in generated}
    files |= workspace.project.files("kernels", "**/*")
    links = {
        f"{INCLUDE}/{name}": file for name, file in files.items() if file.suffix.lower() != ".toml"
    }
    for old in (folder / INCLUDE).rglob("*"):
        if (old.is_symlink() or old.is_file()) and old.relative_to(folder).as_posix() not in links:
            old.unlink()
    make_links(links, folder)
    return list(links)


def make_links(targets: Mapping[str, Path], folder: Path) -> None:
    for name, target in targets.items():
        link = folder / name
        if not link.is_symlink() or link.readlink() != target:
            link.parent.mkdir(parents=True, exist_ok=True)
            if link.is_dir() and not link.is_symlink():  # As `cp -L` leaves it.
                from shutil import rmtree

                rmtree(link)
            link.unlink(missing_ok=True)
            link.symlink_to(target)


def real_path(folder: Path, recorded: str) -> Path:
    """The file to edit, for a name that a compiler run in `folder` printed or recorded."""
    return (folder / recorded).resolve()
