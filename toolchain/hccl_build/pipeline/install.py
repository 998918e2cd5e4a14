"""Which installer `install` runs, and whether its package must be made first."""

from collections.abc import Collection
from pathlib import Path

from hccl_build.delivery.formats import tree_path
from hccl_build.delivery.outputs import read_tree_info
from hccl_build.delivery.package import INSTALLER, Inputs
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.pipeline.package import PackageRequest
from hccl_build.workspace import Workspace

INSTALLING_ACTIONS = frozenset({"--run", "--devel", "--full", "--docker", "--upgrade"})


def installer_path(workspace: Workspace, output: Path | None) -> Path:
    return tree_path(output or workspace.backend_dir).absolute() / INSTALLER


def needs_packaging(workspace: Workspace, arguments: Collection[str], output: Path | None) -> bool:
    """Whether the default package must be made before the installer gets `arguments`."""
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
    # A project's package is not swapped for the built-in one when --project is left off.
    renewable = info.get("inputs") in (Inputs.BUILTIN, PackageRequest().inputs(workspace.project))
    installing = not INSTALLING_ACTIONS.isdisjoint(arguments)
    return not info or (installing and renewable and not output)
