"""The commands that read manifests and build nothing."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hccl_build.cli.manifest_options import staged_option, supply_options, target_options
from hccl_build.cli.options import (
    COMPILER_OPTIONS,
    Callback,
    existing_file,
    hiding,
    ignore_option,
    json_option,
    workspace_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Severity
from hccl_build.manifest.plan import TargetRequest
from hccl_build.pipeline.findings import condensed, fails
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.pipeline.validate import Validation


def _format_options(*others: str) -> Callable[[Callback], Callback]:
    """Adds --format and its short form --json. The command gets `form`."""

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--format",
            "form",
            type=click.Choice(["text", "json", *others], case_sensitive=False),
            help="How the result is printed.  [default: text]",
        )
        @json_option
        @wraps(callback)
        def with_form(form: str | None, as_json: bool, **given: Any) -> None:
            if as_json and form not in (None, "json"):
                raise click.UsageError(f"--json cannot be combined with --format {form}")
            callback(form="json" if as_json else form or "text", **given)

        return with_form

    return decorate


@hiding("build_dir", *COMPILER_OPTIONS)
@click.command("validate")
@click.argument("manifests", metavar="[MANIFEST]...", nargs=-1, type=existing_file)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("-v", "--verbose", is_flag=True, help="Show notes too, and do not group findings.")
@ignore_option
@click.option(
    "--tracked",
    is_flag=True,
    help="Without a MANIFEST, check the manifests that git tracks in this folder.",
)
@_format_options("sarif", "github")
@target_options(default_arch="both; with inputs, this machine's")
@supply_options
@workspace_options
def validate_command(
    *,
    workspace: Workspace,
    manifests: tuple[Path, ...],
    strict: bool,
    verbose: bool,
    tracked: bool,
    form: str,
    target: TargetRequest,
    supplies: Supplies,
) -> None:
    """Check manifests, and compare them with the catalog and with any input files.

    MANIFEST is the XML file of a product or of a single block. The default is all in packaging/.
    """
    from hccl_build.pipeline.validate import tracked_manifests, validate

    if tracked and not manifests and not (manifests := tuple(tracked_manifests())):
        raise click.UsageError("git tracks no manifest in this folder or its subfolders")
    validation = validate(workspace, manifests, target, supplies)
    if form == "text":
        print_validation(validation, strict=strict, verbose=verbose)
        return

    from hccl_build.cli.findings import FORMATTERS

    click.echo(FORMATTERS[form](validation.diagnostics).encode(errors="backslashreplace"), nl=False)
    if fails(validation.diagnostics, strict=strict):
        click.get_current_context().exit(1)


def print_validation(
    validation: "Validation", *, strict: bool = False, verbose: bool = False
) -> None:
    """Exits with status 1 if it failed."""
    plans, diagnostics = validation.plans, validation.diagnostics
    shown = diagnostics if verbose else condensed(diagnostics, strict=strict)
    for diagnostic in shown:
        click.echo(diagnostic, err=True)
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    tally = ", ".join(counted(counts[kind], kind) for kind in Severity if counts[kind])
    if len(shown) < len(diagnostics):
        tally += " (`validate --verbose` shows all)"
    if fails(diagnostics, strict=strict):
        click.echo(f"validate: failed with {tally}", err=True)
        click.get_current_context().exit(1)
    products = [f"{plan.settings.func_name} ({counted(len(plan.files), 'file')})" for plan in plans]
    click.echo(f"validate: no errors in {', '.join(products)}" + (f"; {tally}" if tally else ""))


@hiding("build_dir", *COMPILER_OPTIONS)
@click.command("filelist")
@click.argument("manifest", type=existing_file)
@target_options()
@staged_option
@ignore_option
@workspace_options
def filelist_command(
    workspace: Workspace, manifest: Path, target: TargetRequest, staged: Path | None
) -> None:
    """Print CANN's filelist.csv for a manifest.

    Without --staged, it assumes that every <file> exists and is not a directory.
    """
    from hccl_build.pipeline.listings import file_list

    click.echo(file_list(workspace, manifest, target, Supplies(staged=staged)), nl=False)


@hiding("build_dir", *COMPILER_OPTIONS)
@click.command("diff")
@click.argument("old", type=existing_file)
@click.argument("new", type=existing_file)
@click.option(
    "--fail-on-loss",
    is_flag=True,
    help="Fail if users would lose a header, library or device object.",
)
@_format_options("markdown")
@target_options()
@workspace_options
def diff_command(
    workspace: Workspace, old: Path, new: Path, fail_on_loss: bool, form: str, target: TargetRequest
) -> None:
    """Show what changes for users from the manifest OLD to NEW."""
    from hccl_build.cli.differences import FORMATTERS
    from hccl_build.pipeline.listings import compare

    difference = compare(workspace, old, new, target)
    click.echo(FORMATTERS[form](difference).encode())
    if difference.losses and fail_on_loss:
        click.get_current_context().exit(1)
