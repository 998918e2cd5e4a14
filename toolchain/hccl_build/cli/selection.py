"""The arguments by which a command is given its kernels."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.model import Catalog
from hccl_build.catalog.select import select_kernels, soc_warnings
from hccl_build.cli.options import Callback, workspace_options
from hccl_build.diagnostics import UserError
from hccl_build.project import Project
from hccl_build.workspace import Workspace


def kernel_options(callback: Callback) -> Callback:
    """Adds PATTERN and the shared options. The command gets `workspace` and `kernels`."""

    @click.argument(
        "patterns",
        metavar="[PATTERN]...",
        nargs=-1,
        shell_complete=_completer(lambda catalog: (kernel.name for kernel in catalog.kernels)),
    )
    @click.option(
        "--soc",
        metavar="NAME",
        help="Only the objects that this chip loads.",
        shell_complete=_completer(lambda catalog: (soc.name for soc in catalog.socs)),
    )
    @workspace_options
    @wraps(callback)
    def with_kernels(
        workspace: Workspace, patterns: tuple[str, ...], soc: str | None, **others: Any
    ) -> None:
        for warning in soc_warnings(workspace.catalog, soc) if soc else ():
            click.echo(warning, err=True)
        kernels = select_kernels(workspace.catalog, patterns, soc)
        callback(workspace=workspace, kernels=kernels, **others)

    return with_kernels


def _completer(
    names: Callable[[Catalog], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
        try:
            catalog = load_catalog(Project(context.params.get("project")))
        except (UserError, OSError):
            return []
        return [name for name in names(catalog) if name.startswith(begun)]

    return complete
