"""`hccl-build package`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import click

from hccl_build.cli.options import existing_folder, output_folder, workspace_options
from hccl_build.cli.package_request import PackageRequest
from hccl_build.cli.terminal import counted
from hccl_build.delivery.formats import Format
from hccl_build.delivery.package import Package
from hccl_build.delivery.payload import Supplies
from hccl_build.manifest.plan import Arch
from hccl_build.manifest.values import BadValueError, parse_name_part
from hccl_build.workspace import Workspace

SUMMARY_WIDTH = 100


def _formats(_: click.Context, __: click.Parameter, text: str) -> tuple[Format, ...]:
    try:
        return tuple(Format(word.strip().lower()) for word in text.split(","))
    except ValueError:
        raise click.BadParameter(f"the supported formats are {', '.join(Format)}") from None


def _version(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        return None if text is None else parse_name_part(text)
    except BadValueError as error:
        raise click.BadParameter(f"{error}; {error.help}") from None


def _source_map(
    _: click.Context, __: click.Parameter, pairs: tuple[str, ...]
) -> dict[PurePosixPath, PurePosixPath]:
    mapping = {}
    for pair in pairs:
        stale, _equals, current = pair.partition("=")
        if not stale or not current:
            raise click.BadParameter(f'"{pair}" is not of the form FROM=TO')
        mapping[PurePosixPath(stale)] = PurePosixPath(current)
    return mapping


@click.command()
@click.argument(
    "manifest", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--format",
    "formats",
    default=",".join(PackageRequest().formats),
    show_default=True,
    callback=_formats,
    metavar="LIST",
    help="The formats to write.",
)
@click.option(
    "--output",
    type=output_folder,
    help="Where delivery/ and dist/ go.  [default: BUILD_DIR/BACKEND]",
)
@click.option(
    "--arch",
    type=click.Choice([arch.value for arch in Arch], case_sensitive=False),
    help="The architecture of the hosts that install it.  [default: this machine's]",
)
@click.option(
    "--package-version",
    callback=_version,
    metavar="V",
    help="The package's version.  [default: that of hccl-build]",
)
@click.option(
    "--source-root", type=existing_folder, help='Holds the "source" files, under their src_path.'
)
@click.option(
    "--map-source",
    multiple=True,
    callback=_source_map,
    metavar="FROM=TO",
    help="Replace FROM at the start of a src_path. May be repeated.",
)
@click.option("--delivery-dir", type=existing_folder, help='Holds the "delivery" files, by name.')
@click.option(
    "--staged", type=existing_folder, help="Holds every file, under its dst_path. Builds nothing."
)
@click.option("--allow-missing", is_flag=True, help="Leave out mandatory files that are missing.")
@workspace_options
def command(
    *,
    workspace: Workspace,
    manifest: Path | None,
    formats: tuple[Format, ...],
    output: Path | None,
    arch: str | None,
    package_version: str | None,
    source_root: Path | None,
    map_source: dict[PurePosixPath, PurePosixPath],
    delivery_dir: Path | None,
    staged: Path | None,
    allow_missing: bool,
) -> None:
    """Write the delivery tree and a self-extracting package.

    MANIFEST is a product or a bare block. The default is hcomm-cpu, or hcomm with --backend cann.
    """
    if staged and (source_root or delivery_dir):
        raise click.UsageError("--staged cannot be combined with --source-root or --delivery-dir")
    if map_source and not source_root:
        raise click.UsageError("--map-source needs --source-root")
    supplies = Supplies(
        staged=staged,
        source_root=source_root,
        source_map=map_source,
        delivery_dir=delivery_dir,
        allow_missing=allow_missing,
    )
    request = PackageRequest(
        manifest=manifest,
        arch=Arch(arch) if arch else None,
        version=package_version,
        supplies=supplies,
        formats=formats,
        output=output,
    )
    run_package(workspace, request=request)


def run_package(workspace: Workspace, *, request: PackageRequest | None = None) -> None:
    from hccl_build.cli.package_steps import make_package

    package, paths = make_package(workspace, request or PackageRequest())
    plan, files = package.plan, counted(len(package.payload.sources), "file")
    click.echo(f"package: {package.name} {plan.version} for {plan.arch}, {files}")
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


def _notes(package: Package) -> Iterator[str]:
    if package.cpu_objects:
        yield "Its kernels are CPU objects: they do not run on an NPU."
    if package.socs:
        yield f"SoCs: {', '.join(package.socs)}"
    for limit in package.limits:
        yield f"Limit: {limit}"
    if omitted := package.payload.omitted:
        names = ", ".join(file.path.name for file in omitted)
        yield f"Left out {counted(len(omitted), 'file')} that nothing supplied: {names}"
