"""Options that the commands on manifests share."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path, PurePosixPath
from typing import Any

import click

from hccl_build.cli.options import Callback, existing_folder
from hccl_build.delivery.supplies import Supplies
from hccl_build.manifest.plan import Arch, TargetRequest
from hccl_build.manifest.values import BadValueError, parse_name_part

staged_option = click.option(
    "--staged",
    type=existing_folder,
    help="A folder with each file at its dst_path, or an installed CANN.",
)


def target_options(
    default_arch: str = "the staged tree's, or this machine's",
) -> Callable[[Callback], Callback]:
    """Adds the options that a manifest's variables depend on. The command gets them as `target`."""

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--arch",
            type=click.Choice([arch.value for arch in Arch], case_sensitive=False),
            help=f"The CPU architecture that the package is for.  [default: {default_arch}]",
        )
        @click.option(
            "--package-version",
            callback=name_part,
            metavar="V",
            help="The package's version.  [default: the one in the product's version.info]",
        )
        @click.option(
            "--tag",
            callback=_timestamp,
            metavar="TAG",
            help="A build tag. Its YYYYMMDD_HHMMSSmmm sets $(TIMESTAMP), which is 0 by default.",
        )
        @wraps(callback)
        def with_target(
            arch: str | None, package_version: str | None, tag: str | None, **others: Any
        ) -> None:
            callback(
                target=TargetRequest(Arch(arch) if arch else None, package_version, tag), **others
            )

        return with_target

    return decorate


def supply_options(callback: Callback) -> Callback:
    """Adds the options that make `Supplies`, which the command gets as `supplies`."""

    @click.option(
        "--source-root",
        type=existing_folder,
        help='The folder that contains the checkout. Files with copy_type="source" come from it.',
    )
    @click.option(
        "--map-source",
        multiple=True,
        callback=_source_map,
        metavar="FROM=TO",
        help="Replace FROM with TO at the start of a src_path. May be repeated.",
    )
    @click.option(
        "--delivery-dir",
        type=existing_folder,
        help='A build folder. Files with copy_type="delivery" are found in it by name.',
    )
    @staged_option
    @click.option(
        "--with-kernels", is_flag=True, help="Build the kernels, and take the rest from --staged."
    )
    @wraps(callback)
    def with_supplies(
        source_root: Path | None,
        map_source: dict[PurePosixPath, list[PurePosixPath]],
        delivery_dir: Path | None,
        staged: Path | None,
        with_kernels: bool,
        **others: Any,
    ) -> None:
        if staged and (source_root or delivery_dir):
            raise click.UsageError(
                "--staged cannot be combined with --source-root or --delivery-dir; "
                "to build the kernels, add --with-kernels"
            )
        if with_kernels and not staged:
            raise click.UsageError("--with-kernels needs --staged")
        if map_source and not source_root:
            raise click.UsageError("--map-source needs --source-root")
        supplies = Supplies(staged, source_root, map_source, delivery_dir, with_kernels)
        callback(supplies=supplies, **others)

    return with_supplies


def name_part(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        return None if text is None else parse_name_part(text)
    except BadValueError as error:
        raise click.BadParameter(f"{error}; {error.help}") from None


def _timestamp(_: click.Context, __: click.Parameter, tag: str | None) -> str | None:
    if tag is None:
        return None
    found: list[str] = re.findall("[0-9]{8}_[0-9]{9}", tag)
    if not found:
        raise click.BadParameter("it must contain a time such as 20260131_235959000")
    return found[-1]


def _source_map(
    _: click.Context, __: click.Parameter, pairs: tuple[str, ...]
) -> dict[PurePosixPath, list[PurePosixPath]]:
    mapping: dict[PurePosixPath, list[PurePosixPath]] = {}
    for pair in pairs:
        stale, _equals, current = pair.partition("=")
        if not stale or not current:
            raise click.BadParameter(f'"{pair}" is not of the form FROM=TO')
        mapping.setdefault(PurePosixPath(stale), []).append(PurePosixPath(current))
    return mapping
