"""Whether a block lists exactly the objects that the build makes."""

from collections.abc import Iterator, Mapping

from hccl_build.diagnostics import Diagnostic, Location, did_you_mean
from hccl_build.manifest.plan import Plan


def check_coverage(plan: Plan, block: str, built: Mapping[str, Location]) -> Iterator[Diagnostic]:
    """`built` maps each object's name to where it is defined. Other blocks are not judged."""
    if block not in plan.blocks:
        return
    objects = [file for file in plan.files if file.block == block and file.path.suffix == ".o"]
    listed = {file.path.name for file in objects}
    unlisted = [name for name in built if name not in listed]

    for file in objects:
        if file.path.name not in built:
            remedy = "add it to the catalog, or remove it here"
            yield Diagnostic(
                code="unknown-kernel",
                location=file.origin,
                message=f'no catalog entry builds "{file.path.name}"',
                help=did_you_mean(file.path.name, unlisted, otherwise=remedy),
            )
    for name in unlisted if plan.complete else ():
        yield Diagnostic(
            code="unlisted-kernel",
            location=built[name],
            message=f'the block {block} does not list "{name}"',
            help=f'add <file value="{name}"/> to it, or omit the kernel from the catalog',
        )
