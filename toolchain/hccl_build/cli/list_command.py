import json
from collections.abc import Sequence

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import json_option
from hccl_build.cli.selection import kernel_options
from hccl_build.cli.terminal import counted
from hccl_build.workspace import Workspace


@click.command("list")
@kernel_options
@json_option
def command(workspace: Workspace, kernels: Sequence[Kernel], as_json: bool) -> None:
    """Show the objects of the catalog.

    PATTERN is a shell-style pattern on object names, such as 'dynamic_add_*'.
    """
    if as_json:
        click.echo(json.dumps([_describe(kernel) for kernel in kernels], indent=2))
        return
    width = max(len(kernel.object_name) for kernel in kernels)
    for kernel in kernels:
        entries = counted(len(kernel.entries), "entry", "entries")
        socs = " ".join(soc.name for soc in kernel.socs)
        click.echo(f"{kernel.object_name:{width}}  {entries:11}  {socs}")


def _describe(kernel: Kernel) -> dict[str, object]:
    return {
        "name": kernel.object_name,
        "family": kernel.family,
        "template": kernel.template,
        "socs": [soc.name for soc in kernel.socs],
        "arch": kernel.architecture.name,
        "symbols": [entry.symbol for entry in kernel.entries],
    }
