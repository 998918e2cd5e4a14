"""Options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from hccl_build.project import Project
from hccl_build.workspace import Backend, Workspace

Callback: TypeAlias = Callable[..., None]

DEFAULT_BUILD_DIR = Path("build")

existing_folder = click.Path(exists=True, file_okay=False, path_type=Path)
output_folder = click.Path(file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def workspace_options(callback: Callback) -> Callback:
    """Adds the options that make a `Workspace`, which the command gets as `workspace`."""

    @click.option(
        "--project",
        type=existing_folder,
        help="A folder whose kernels/, templates/ and packaging/ lie over the built-in ones.",
    )
    @click.option(
        "--build-dir",
        type=output_folder,
        default=DEFAULT_BUILD_DIR,
        show_default=True,
        help="Where outputs go.",
    )
    @click.option(
        "--backend",
        type=click.Choice([backend.value for backend in Backend], case_sensitive=False),
        default=Backend.CPU.value,
        show_default=True,
        help="What the kernels are compiled for.",
    )
    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many jobs run at once.  [default: the usable CPUs]",
    )
    @wraps(callback)
    def with_workspace(
        project: Path | None, build_dir: Path, backend: str, jobs: int | None, **others: Any
    ) -> None:
        workspace = Workspace(
            project=Project(project),
            build_dir=build_dir,
            backend=Backend(backend),
            jobs=jobs or len(os.sched_getaffinity(0)),
        )
        callback(workspace=workspace, **others)

    return with_workspace
