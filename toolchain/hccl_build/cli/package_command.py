"""`hccl-build package`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hccl_build.cli.manifest_options import (
    TargetRequest,
    manifest_file,
    supply_options,
    target_options,
)
from hccl_build.cli.options import output_folder, workspace_options
from hccl_build.cli.package_request import PackageRequest
from hccl_build.cli.terminal import counted
from hccl_build.delivery.formats import Format
from hccl_build.delivery.supplies import Supplies
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.delivery.package import Package

SUMMARY_WIDTH = 100


def _formats(_: click.Context, __: click.Parameter, text: str) -> tuple[Format, ...]:
    try:
        return tuple(Format(word.strip().lower()) for word in text.split(","))
    except ValueError:
        raise click.BadParameter(f"the supported formats are {', '.join(Format)}") from None


@click.command()
@click.argument("manifest", required=False, type=manifest_file)
@click.option(
    "--format",
    "formats",
    default=",".join(PackageRequest().formats),
    show_default=True,
    callback=_formats,
    metavar="LIST",
    help=f"Any of {', '.join(Format)}, separated by commas.",
)
@click.option(
    "--output",
    type=output_folder,
    help="Where delivery/ and dist/ go.  [default: BUILD_DIR/BACKEND]",
)
@target_options()
@supply_options
@click.option("--soc", metavar="NAME", help="Of the kernels, only those that this chip loads.")
@click.option("--allow-missing", is_flag=True, help="Leave out mandatory files that are missing.")
@workspace_options
def command(
    *,
    workspace: Workspace,
    manifest: Path | None,
    formats: tuple[Format, ...],
    output: Path | None,
    target: TargetRequest,
    supplies: Supplies,
    soc: str | None,
    allow_missing: bool,
) -> None:
    """Write the delivery tree and packages.

    MANIFEST is a product or a bare block. The default is hcomm-cpu, or hcomm with --backend cann.
    With --staged, nothing is built. SOURCE_DATE_EPOCH dates the files in a package.
    """
    if soc and supplies.staged:
        raise click.UsageError("--soc chooses what is built, and --staged builds nothing")
    request = PackageRequest(
        manifest=manifest,
        target=target,
        supplies=supplies,
        soc=soc,
        allow_missing=allow_missing,
        formats=formats,
        output=output,
    )
    run_package(workspace, request=request)


def run_package(workspace: Workspace, *, request: PackageRequest | None = None) -> None:
    from hccl_build.cli.package_steps import make_package

    package, paths = make_package(workspace, request or PackageRequest())
    target, files = package.plan.target, counted(package.file_count, "file")
    click.echo(f"package: {package.name} {target.version} for {target.arch}, {files}")
    for path in paths:
        click.echo(f"  {click.format_filename(path)}")
    for note in _notes(package):
        click.echo(
            textwrap.fill(
                note,
                SUMMARY_WIDTH,
                initial_indent="  ",
                subsequent_indent="    ",
                break_long_words=False,
                break_on_hyphens=False,
            )
        )


def _notes(package: "Package") -> Iterator[str]:
    if package.cpu_objects:
        yield "Its kernels are CPU objects: they do not run on an NPU."
    if package.socs:
        yield f"SoCs: {', '.join(package.socs)}"
    for limit in package.limits:
        yield f"Limit: {limit}"
    if displaced := package.displaced:
        names = ", ".join(displaced)
        yield f"Built in place of {counted(len(displaced), 'supplied file')}: {names}"
    if omitted := package.omitted:
        names = ", ".join(file.name for file in omitted)
        yield f"Left out {counted(len(omitted), 'file')} that nothing supplied: {names}"
