"""`hccl-build validate`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from hccl_build.cli.manifest_options import (
    TargetRequest,
    manifest_file,
    project_options,
    supply_options,
    target_options,
)
from hccl_build.cli.options import json_option
from hccl_build.cli.reports import fails
from hccl_build.cli.terminal import counted
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Diagnostic, Severity
from hccl_build.manifest.plan import Plan
from hccl_build.workspace import Workspace


@click.command()
@click.argument("manifests", metavar="[MANIFEST]...", nargs=-1, type=manifest_file)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github"], case_sensitive=False),
    help="How findings are printed.  [default: text]",
)
@json_option
@target_options(default_arch="both; with inputs, this machine's")
@supply_options
@project_options
def command(
    *,
    workspace: Workspace,
    manifests: tuple[Path, ...],
    strict: bool,
    form: str | None,
    as_json: bool,
    target: TargetRequest,
    supplies: Supplies,
) -> None:
    """Check manifests: by themselves, against the catalog, and against any inputs.

    MANIFEST is a product or a bare block. Without one, all that are in packaging/ are checked.
    """
    from hccl_build.cli.validate_steps import inspect_manifests

    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json cannot be combined with --format {form}")
    form = "json" if as_json else form or "text"
    plans, diagnostics = inspect_manifests(workspace, manifests, target, supplies)
    if form == "text":
        _print_text(plans, diagnostics, strict=strict)
        return

    from hccl_build.cli.report_formats import FORMATTERS

    click.echo(FORMATTERS[form](diagnostics).encode(errors="backslashreplace"), nl=False)
    if fails(diagnostics, strict=strict):
        click.get_current_context().exit(1)


def run_validate(workspace: Workspace) -> None:
    from hccl_build.cli.validate_steps import inspect_manifests

    _print_text(*inspect_manifests(workspace, (), TargetRequest(), Supplies()))


def _print_text(
    plans: Sequence[Plan], diagnostics: Sequence[Diagnostic], *, strict: bool = False
) -> None:
    for diagnostic in diagnostics:
        click.echo(diagnostic, err=True)
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    tally = ", ".join(counted(counts[kind], kind) for kind in Severity if counts[kind])
    if fails(diagnostics, strict=strict):
        click.echo(f"validate: failed with {tally}", err=True)
        click.get_current_context().exit(1)
    products = [f"{plan.settings.func_name} ({counted(len(plan.files), 'file')})" for plan in plans]
    click.echo(f"validate: no errors in {', '.join(products)}" + (f"; {tally}" if tally else ""))
