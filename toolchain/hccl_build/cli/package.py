"""The commands that write packages and install them."""

import json
import os
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hccl_build.cli.manifest_options import name_part, supply_options, target_options
from hccl_build.cli.options import (
    existing_file,
    existing_folder,
    ignore_option,
    json_option,
    output_folder,
    verify_option,
    workspace_options,
)
from hccl_build.cli.terminal import counted
from hccl_build.delivery.formats import Format
from hccl_build.workspace import Workspace

if TYPE_CHECKING:
    from hccl_build.delivery.package import Package
    from hccl_build.delivery.publish import Published

SUMMARY_WIDTH = 100
NAMES_SHOWN = 3
VERIFICATION_NOTES = {
    "objects": "Verified: the objects that were built passed on the CPU model.",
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
@click.option(
    "--soc",
    metavar="NAME",
    callback=name_part,
    help="Ship only the kernels that this chip loads. Also replaces a chip in the package's name.",
)
@click.option(
    "--chip-name", metavar="NAME", callback=name_part, help="The chip in the package's name."
)
@click.option("--allow-missing", is_flag=True, help="Leave out mandatory files that are missing.")
@click.option(
    "--prefix",
    metavar="P",
    default="",
    help="deb, rpm and oci install into P/cann.  [default: /usr/local/Ascend]",
)
@click.option(
    "--maintainer", metavar="'NAME <EMAIL>'", default="", help="The package's maintainer."
)
@click.option("--license", metavar="SPDX", default="", help="The package's licence.")
@click.option("--url", metavar="URL", default="", help="The package's home page.")
@click.option(
    "--shared-block",
    "shared_blocks",
    metavar="NAME",
    multiple=True,
    help="A block that is also in other products' deb or rpm packages. May be repeated.",
)
@click.option(
    "--sign", "signing_key", metavar="KEY", help="Sign SHA256SUMS and each rpm with this gpg key."
)
@json_option
@verify_option
@ignore_option
@workspace_options
def package_command(workspace: Workspace, as_json: bool, **options: Any) -> None:
    """Write the delivery tree and packages.

    MANIFEST is the XML file of a product or of a single block. The default is hcomm-cpu, or hcomm
    with --backend cann. Kernels are built and verified first. With --staged, nothing is built
    unless you add --with-kernels. SOURCE_DATE_EPOCH sets the date of the files in a package.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.delivery.package import Publisher
    from hccl_build.pipeline.package import PackageRequest

    publisher = Publisher(**{key.name: options.pop(key.name) for key in fields(Publisher)})
    request = PackageRequest(publisher=publisher, **options)
    if request.signing_key and set(request.formats) == {Format.TREE}:
        raise click.UsageError(
            "--sign signs the files in dist/, so it needs a --format besides tree"
        )
    published = run_stages(workspace, request)
    if as_json:
        click.echo(json.dumps(_as_json(published), indent=2))
    else:
        print_package_summary(published)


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
    default package is first brought up to date. Any other package is installed as it is.
    """
    from hccl_build.cli.stages import run_stages
    from hccl_build.pipeline.install import installer_path, needs_packaging
    from hccl_build.pipeline.package import PackageRequest

    if needs_packaging(workspace, arguments, output):
        run_stages(workspace, PackageRequest(verify=verify))
    os.execv("/bin/sh", ["sh", str(installer_path(workspace, output)), *arguments])


def print_package_summary(written: "Published") -> None:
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
    if package.limits:
        yield f"Its kernels have {counted(len(package.limits), 'limit')}, stated in package.info."
    mandatory = [file.name for file in package.omitted if not file.optional]
    optional = [file.name for file in package.omitted if file.optional]
    lists = [
        ("The build replaced {}", "supplied file", package.displaced),
        ("Unpacked {} for Python", "wheel", [wheel.name for wheel in package.wheels]),
        ("Left out {}", "missing mandatory file", mandatory),
        ("Left out {}", "optional file", optional),
        ("Dropped {} that no entry lists", "staged file", package.payload.dropped),
        ("The installer will not run {} of this product", "install script", package.payload.hooks),
    ]
    for text, noun, names in lists:
        if names:
            yield f"{text.format(counted(len(names), noun))}: {_first_few(names)}"


def _first_few(names: Sequence[str]) -> str:
    rest = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return click.format_filename(", ".join(names[:NAMES_SHOWN]) + rest)


def _as_json(published: "Published") -> dict[str, object]:
    package = published.package
    return {
        "name": package.name,
        "full_name": package.full_name,
        "version": package.plan.target.version,
        "arch": package.plan.target.arch,
        "files": package.file_count,
        "outputs": [
            {"path": str(path), "sha256": published.digests.get(path)} for path in published.paths
        ],
        "cpu_objects": package.cpu_objects,
        "verified": package.build and package.build.verified,
        "socs": package.socs,
        "limits": package.limits,
        "requires": {each.name: each.versions for each in package.requirements},
        "wheels": {wheel.name: wheel.version for wheel in package.wheels},
        "displaced": package.displaced,
        "omitted": [{"path": file.path, "optional": file.optional} for file in package.omitted],
        "dropped": package.payload.dropped,
        "hooks": package.payload.hooks,
    }
