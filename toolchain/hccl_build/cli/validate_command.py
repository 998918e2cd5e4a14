"""`hccl-build validate`."""

import json
from pathlib import Path

import click

from hccl_build.cli.options import json_option, workspace_options
from hccl_build.cli.terminal import counted
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.workspace import Workspace


@click.command()
@click.argument(
    "manifest", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
@workspace_options
def command(workspace: Workspace, manifest: Path | None, strict: bool, as_json: bool) -> None:
    """Check a manifest, by itself and against the catalog.

    MANIFEST is a product or a bare block. Without it, all that are in packaging/ are checked.
    """
    if not as_json:
        run_validate(workspace, manifest=manifest, strict=strict)
        return

    from hccl_build.cli.manifests import fails, inspect_manifests

    _, diagnostics = inspect_manifests(workspace.project, manifest)
    click.echo(json.dumps({"diagnostics": list(map(_as_json, diagnostics))}, indent=2))
    if fails(diagnostics, strict=strict):
        click.get_current_context().exit(1)


def run_validate(
    workspace: Workspace, *, manifest: Path | None = None, strict: bool = False
) -> None:
    from hccl_build.cli.manifests import fails, inspect_manifests

    plans, diagnostics = inspect_manifests(workspace.project, manifest)
    if fails(diagnostics, strict=strict):
        raise UserError(*diagnostics)
    for diagnostic in diagnostics:
        click.echo(diagnostic, err=True)
    products = [f"{plan.name} ({counted(len(plan.files), 'file')})" for plan in plans]
    click.echo(f"validate: no errors in {', '.join(products)}")


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    location = diagnostic.location
    return {
        "file": str(location.file) if location else None,
        "line": location.line if location else None,
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
    }
