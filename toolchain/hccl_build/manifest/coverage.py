"""Whether a block lists exactly the objects that the build makes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, Location, Severity, did_you_mean
from hccl_build.manifest.plan import Plan
from hccl_build.manifest.rules import finding


def check_coverage(
    plan: Plan, block: str, built: Mapping[str, Location], homes: Sequence[Path]
) -> Iterator[Diagnostic]:
    """`built` maps each object's name to where it is defined. Other blocks are not judged.

    A block outside `homes` is someone else's of the same name, who need not ship every object.
    """
    if block not in plan.blocks:
        return
    files = [file for file in plan.files if file.block == block]
    objects = [file for file in files if file.source_name.endswith(".o") and not file.wildcard]
    listed = {file.source_name for file in objects}
    listed.update(*(file.matching(built) for file in files if file.wildcard))
    unlisted = [name for name in built if name not in listed]

    for file in objects:
        if (name := file.source_name) not in built:
            remedy = did_you_mean(
                name, unlisted, otherwise="add it to the catalog, or remove it here"
            )
            yield finding(
                "unknown-kernel", file.origin, f'no catalog entry builds "{name}"', remedy
            )
    root = plan.blocks[block]
    is_ours = any(root.file.parent.samefile(home) for home in homes)
    for name in unlisted if plan.complete else ():
        message = f'the block {block} does not list "{name}"'
        if is_ours:
            remedy = f'add <file value="{name}"/> to it, or omit the kernel from the catalog'
            place = replace(built[name], waived=root.waived)
            yield finding("unlisted-kernel", place, message, remedy)
        else:
            remedy = "to ship it, add it to the block; otherwise use --ignore unlisted-kernel"
            fault = finding("unlisted-kernel", root, message, remedy)
            yield replace(fault, severity=Severity.WARNING)
