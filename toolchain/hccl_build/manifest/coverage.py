"""Whether a block lists exactly the objects that the build makes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from hccl_build.diagnostics import Diagnostic, Location, did_you_mean
from hccl_build.manifest.plan import Plan
from hccl_build.manifest.rules import finding


def check_coverage(plan: Plan, block: str, built: Mapping[str, Location]) -> Iterator[Diagnostic]:
    """`built` maps each object's name to where it is defined. Other blocks are not judged."""
    if block not in plan.blocks:
        return
    objects = [
        file for file in plan.files if file.block == block and file.source_name.endswith(".o")
    ]
    listed = {file.source_name for file in objects}
    unlisted = [name for name in built if name not in listed]

    for file in objects:
        if (name := file.source_name) not in built and not file.wildcard:
            remedy = did_you_mean(
                name, unlisted, otherwise="add it to the catalog, or remove it here"
            )
            yield finding(
                "unknown-kernel", file.origin, f'no catalog entry builds "{name}"', remedy
            )
    for name in unlisted if plan.complete else ():
        message = f'the block {block} does not list "{name}"'
        remedy = f'add <file value="{name}"/> to it, or omit the kernel from the catalog'
        place = replace(built[name], waived=plan.blocks[block].waived)
        yield finding("unlisted-kernel", place, message, remedy)
