"""The commands that write packages and install them."""

import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hccl_build.cli.manifest_options import supply_options, target_options
from hccl_build.cli.options import (
    existing_file,
    existing_folder,
    ignore_option,
    output_folder,
    verify_option,
    workspace_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.delivery.formats import Format
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.delivery.package import Package
    from hccl_build.pipeline.package import WrittenPackage

SUMMARY_WIDTH = 100
VERIFICATION_NOTES = {
    "objects": "Verified: its objects passed on the CPU model.",
    "sources": "Verified: the sources of its objects passed on the CPU model.",
    "no": "NOT verified, because --no-verify was given.",
}


def _formats(_: click.Context, __: click.Parameter, text: str) -> tuple[Format, ...]:
    try:
        return tuple(Format(word.strip().lower()) for word in text.split(","))
    except ValueError:
        raise click.BadParameter(f"the supported formats are {', '.join(Format)}") from None


@click.command("package")
@click.argument("manifest", required=False, type=existing_file)
@click.option(
    "--format",
    "formats",
    default=f"{Format.TREE},{Format.RUN}",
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
@verify_option
@ignore_option
@workspace_options
def package_command(workspace: Workspace, **options: Any) -> None:
    """Write the delivery tree and packages.

    MANIFEST is a product or a bare block. The default is hcomm-cpu, or hcomm with --backend cann.
    Kernels are built and verified first. With --staged, nothing is built. SOURCE_DATE_EPOCH dates
    the files in a package.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.pipeline.package import PackageRequest

    request = PackageRequest(**options)
    if request.soc and request.supplies.staged:
        raise click.UsageError("--soc chooses what is built, and --staged builds nothing")
    print_package_summary(run_stages(workspace, request))


@click.command("install", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option(
    "--output", type=existing_folder, help="Use the tree that `package --output` wrote there."
)
@verify_option
@workspace_options
def install_command(
    workspace: Workspace, arguments: tuple[str, ...], output: Path | None, verify: bool
) -> None:
    """Run the delivery tree's install.sh with ARGUMENTS.

    Give one of --run, --devel, --full, --docker, --upgrade, --uninstall and --verify, and options
    such as --install-path=P and --dry-run; `hccl-build install -- --help` lists them all. The
    default package is brought up to date first; one made from other inputs is installed as it is.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.pipeline.install import installer_path, needs_packaging
    from hccl_build.pipeline.package import PackageRequest

    if needs_packaging(workspace, arguments, output):
        run_stages(workspace, PackageRequest(verify=verify))
    os.execv("/bin/sh", ["sh", str(installer_path(workspace, output)), *arguments])


def print_package_summary(written: "WrittenPackage") -> None:
    package = written.package
    target, files = package.plan.target, counted(package.file_count, "file")
    click.echo(f"package: {package.name} {target.version} for {target.arch}, {files}")
    for path in written.paths:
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
    if package.build:
        yield VERIFICATION_NOTES[package.build.verified]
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
