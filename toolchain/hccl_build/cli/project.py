"""The commands that start a project, and show what it and the machine hold."""

import json
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from hccl_build.catalog.model import Kernel
from hccl_build.cli.options import (
    COMPILER_OPTIONS,
    hiding,
    json_option,
    kernel_options,
    output_folder,
    workspace_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.pipeline.starter import start_project
from hccl_build.workspace import Workspace


@hiding("build_dir", *COMPILER_OPTIONS)
@click.command("list")
@kernel_options
@json_option
def list_command(workspace: Workspace, kernels: Sequence[Kernel], as_json: bool) -> None:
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


@click.command("init")
@click.argument("folder", metavar="DIR", type=output_folder)
def init_command(folder: Path) -> None:
    """Start a project of your own in DIR: two kernels, a check and a manifest."""
    for file in start_project(folder):
        click.echo(click.format_filename(file))
    click.echo(f"Next: hccl-build all --project {shlex.quote(click.format_filename(folder))}")


@hiding("project", "build_dir", "launcher")
@click.command("doctor")
@workspace_options
def doctor_command(workspace: Workspace) -> None:
    """Show the compilers, toolkit and optional programs that were found, and what to install.

    The exit status is 1 if the chosen backend cannot build.
    """
    from hccl_build.pipeline.doctor import examine

    examination = examine(workspace)
    for subject, facts in examination.facts.items():
        lines = click.format_filename(os.fsencode("\n".join(facts))).splitlines()
        for number, line in enumerate(lines):
            click.echo(f"{'' if number else subject:14}{line}")
    if not examination.can_build:
        raise click.exceptions.Exit(1)
