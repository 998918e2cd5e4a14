"""Shows a project's files to the compiler under the same names in every checkout."""

import os
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.generate.headers import header_paths
from hccl_build.generate.vocabulary import DEVICE_HEADER
from hccl_build.project import Project, builtin_root
from hccl_build.workspace import Workspace

INCLUDE = "include"
"""The folder, inside a backend's, in which each header is a link to the file that wins."""
PROJECT = "project"
"""The link, in a backend's folder, through which `source` and `include_dirs` are reached."""


def header_links(workspace: Workspace) -> dict[str, Path]:
    """By the link's path in the backend's folder."""
    generated = (path for path in header_paths(workspace) if path.parent.name == "kernel_tiling")
    files = {f"kernel_tiling/{path.name}": path.resolve() for path in generated}
    files[DEVICE_HEADER] = (workspace.include_dir / DEVICE_HEADER).resolve()
    files |= workspace.project.files("kernels", "**/*")
    return {
        f"{INCLUDE}/{name}": file for name, file in files.items() if file.suffix.lower() != ".toml"
    }


def is_builtin_header(project: Project, name: str) -> bool:
    """Whether the file that wins under this name in `kernels/` is one of ours."""
    files = (folder / name for folder in project.search_path("kernels"))
    winner = next(filter(Path.is_file, files), None)
    return winner is not None and not project.is_own(winner)


def project_root(project: Project) -> Path:
    return (project.overlay or builtin_root()).resolve()


def source_of(project: Project, kernel: Kernel) -> str:
    """As a command names it."""
    return _linked(project, kernel.source) if kernel.source else f"../sources/{kernel.source_name}"


def include_options(project: Project, kernel: Kernel) -> tuple[str, ...]:
    return tuple(f"-I{_linked(project, folder)}" for folder in kernel.include_dirs)


def real_path(folder: Path, recorded: str) -> Path:
    """The file to edit, for a name that a compiler run in `folder` printed or recorded."""
    return (folder / recorded).resolve()


def _linked(project: Project, path: Path) -> str:
    return f"{PROJECT}/{os.path.relpath(path, project_root(project))}"
