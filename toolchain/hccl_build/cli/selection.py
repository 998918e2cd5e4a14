"""The arguments by which a command is given its kernels."""

from functools import wraps
from typing import Any

import click

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import select_kernels
from hccl_build.cli.options import Callback, workspace_options
from hccl_build.workspace import Workspace


def kernel_options(callback: Callback) -> Callback:
    """Adds PATTERN and the shared options. The command gets `workspace` and `kernels`."""

    @click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
    @click.option("--soc", metavar="NAME", help="Only the objects that this chip loads.")
    @workspace_options
    @wraps(callback)
    def with_kernels(
        workspace: Workspace, patterns: tuple[str, ...], soc: str | None, **others: Any
    ) -> None:
        kernels = select_kernels(load_catalog(workspace.project), patterns, soc)
        callback(workspace=workspace, kernels=kernels, **others)

    return with_kernels
