"""`hccl-build install`."""

import os
from pathlib import Path

import click

from hccl_build.cli.options import existing_folder, workspace_options
from hccl_build.cli.package_request import PackageRequest
from hccl_build.delivery.formats import tree_path
from hccl_build.delivery.inputs import Inputs
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.workspace import Workspace

INSTALLING_ACTIONS = frozenset({"--run", "--devel", "--full", "--docker", "--upgrade"})


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option(
    "--output", type=existing_folder, help="Use the tree that `package --output` wrote there."
)
@workspace_options
def command(workspace: Workspace, arguments: tuple[str, ...], output: Path | None) -> None:
    """Run the delivery tree's install.sh with ARGUMENTS.

    Give one of --run, --devel, --full, --docker, --upgrade, --uninstall and --verify, and options
    such as --install-path=P and --dry-run; `hccl-build install -- --help` lists them all. The
    default package is brought up to date first; one made from other inputs is installed as it is.
    """
    from hccl_build.cli.package_steps import make_package
    from hccl_build.delivery.package import INSTALLER
    from hccl_build.delivery.writers.tree import read_tree_info

    tree = tree_path(output or workspace.backend_dir)
    info = read_tree_info(tree)
    if output and not info:
        raise UserError(
            Diagnostic(
                code="missing-package",
                location=Location(tree),
                message="there is no delivery tree here",
                help="write one with `hccl-build package --output`",
            )
        )
    request = PackageRequest()
    # A project's package is not swapped for the built-in one when --project is left off.
    renewable = info.get("inputs") in (Inputs.BUILTIN, request.inputs(workspace.project))
    installing = not INSTALLING_ACTIONS.isdisjoint(arguments)
    if not info or (installing and renewable and not output):
        make_package(workspace, request)
    os.execv("/bin/sh", ["sh", str(tree.absolute() / INSTALLER), *arguments])
