"""The commands that read and write tiling blocks."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hccl_build.cli.options import existing_file, project_option
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.outputs import OutputFile, check_outputs
from hccl_build.project import Project

if TYPE_CHECKING:
    from hccl_build.tiling.dump import Dumps
    from hccl_build.tiling.model import Struct

release_option = click.option(
    "--release", metavar="NAME", help="Use the layout of an older CANN release, such as 8.1."
)


def _offset(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not re.fullmatch(r"[0-9]{1,12}|0x[0-9a-f]{1,12}", digits := text.strip().lower()):
        raise click.BadParameter(f'"{text}" is not a number of bytes, such as 64 or 0x40')
    return int(digits, 16 if "x" in digits else 10)


@click.group("tiling")
def tiling_command() -> None:
    """Read and write tiling blocks, such as those of fused (MC2) operators."""


@tiling_command.command("show")
@click.argument("names", metavar="[STRUCT]...", nargs=-1)
@release_option
@project_option
def show(names: tuple[str, ...], release: str | None, project: Path | None) -> None:
    """Show the fields of structs: offset, type, name and allowed values."""
    from hccl_build.tiling.listing import describe

    dumps = _dumps(project)
    structs = [_find(dumps, name, release) for name in names or [s.name for s in dumps.structs]]
    click.echo("\n\n".join(map(describe, structs)))


@tiling_command.command("encode")
@click.argument("file", type=existing_file)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="Where the block goes.  [default: standard output]",
)
@click.option("--hex", "as_hex", is_flag=True, help="Write hexadecimal digits instead of bytes.")
@project_option
def encode(file: Path, output: Path, as_hex: bool, project: Path | None) -> None:
    """Turn a TOML FILE of values into the bytes of a block.

    \b
    FILE is what decode prints:
      struct = "Mc2CcTiling"
      [fields]
      opType = "ALLREDUCE"
      algConfig = "AllReduce=level0:fullmesh"
    """
    dumps = _dumps(project)
    blob = dumps.to_bytes(file)
    content = f"{blob.hex()}\n".encode() if as_hex else blob
    if str(output) != "-":
        block = OutputFile("--output", output, "a tiling block", dumps.resembles_block)
        check_outputs([block], [file, *Project(project).input_folders])
        output.write_bytes(content)
    elif as_hex or not sys.stdout.isatty():
        click.echo(content, nl=False)
    else:
        raise click.UsageError(
            "binary output is not written to a terminal; give --output FILE or --hex"
        )


@tiling_command.command("decode")
@click.argument("name", metavar="STRUCT")
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option("--hex", "is_hex", is_flag=True, help="FILE holds hexadecimal digits, not bytes.")
@click.option(
    "--offset",
    callback=_offset,
    metavar="BYTES",
    help="Read the block that starts here in a larger dump, such as 64 or 0x40.",
)
@release_option
@project_option
def decode(
    name: str,
    file: Path,
    is_hex: bool,
    offset: int | None,
    release: str | None,
    project: Path | None,
) -> None:
    """Print the STRUCT that FILE holds, as TOML. FILE may be - for standard input.

    An older layout is recognised by its size. An invalid value is printed and reported, and the
    exit status is then 1.
    """
    from hccl_build.tiling.dump_file import block_at, read_dump
    from hccl_build.toml_tables import Faults

    dumps = _dumps(project)
    size = _find(dumps, name, release).size
    faults = Faults()
    with faults.within(file), click.open_file(file, "rb") as stream:
        blob = read_dump(stream, is_hex=is_hex)
        if offset is not None:
            blob = block_at(blob, offset, size)
        click.echo(dumps.to_toml(dumps.find(name), release, blob, faults, file).encode(), nl=False)
    faults.raise_any()


def _dumps(overlay: Path | None) -> "Dumps":
    from hccl_build.catalog.enums import load_enums
    from hccl_build.tiling.dump import Dumps
    from hccl_build.tiling.load import load_tiling

    project = Project(overlay)
    return Dumps(load_tiling(project, load_enums(project)))


def _find(dumps: "Dumps", name: str, release: str | None) -> "Struct":
    from hccl_build.toml_tables import TableError

    try:
        return dumps.find(name, release)
    except TableError as error:
        raise UserError(
            Diagnostic(code=error.code, message=str(error), help=error.remedy)
        ) from error
