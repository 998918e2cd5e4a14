import shlex
from pathlib import Path

import click

from hccl_build.cli.options import output_folder
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.project import builtin_root


@click.command("init")
@click.argument("folder", metavar="DIR", type=output_folder)
def command(folder: Path) -> None:
    """Start a project of your own in DIR: one kernel family, its template and a manifest."""
    starter = builtin_root() / "templates" / "starter"
    originals = sorted(path for path in starter.rglob("*") if path.is_file())
    copies = {folder / path.relative_to(starter): path for path in originals}
    if taken := [copy for copy in copies if copy.exists() or copy.is_symlink()]:
        raise UserError(
            Diagnostic(
                code="project-exists",
                location=Location(taken[0]),
                message="this file exists, so nothing was written",
                help="name a new folder",
            )
        )
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(original.read_bytes())
        click.echo(click.format_filename(copy))
    click.echo(f"Next: hccl-build all --project {shlex.quote(click.format_filename(folder))}")
