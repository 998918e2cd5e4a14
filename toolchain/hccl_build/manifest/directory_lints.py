"""Directories that do not agree with what is in them, or with each other."""

from collections import defaultdict
from collections.abc import Iterator

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import (
    InstallType,
    Plan,
    PlannedEntry,
    PlannedFile,
    parents,
    spell_types,
)
from hccl_build.manifest.rules import finding


def lint_directories(plan: Plan) -> Iterator[Diagnostic]:
    declarations: dict[str, list[PlannedEntry]] = defaultdict(list)
    for directory in plan.directories:
        declarations[directory.path].append(directory)
    contents: dict[str, list[PlannedEntry]] = defaultdict(list)
    for entry in plan.entries:
        for path in (entry.path, *entry.links):
            contents[path.rpartition("/")[0]].append(entry)

    for path, same in declarations.items():
        yield from _disagreements(same)
        yield from _wider_contents(same, contents.get(path, []))
    if plan.complete:  # Otherwise what seems absent may be in the part that was not read.
        yield from _undeclared_parents(plan)
        yield from _empty_directories(plan, [same[0] for same in declarations.values()])


def _disagreements(declarations: list[PlannedEntry]) -> Iterator[Diagnostic]:
    first, *others = declarations
    for other in others:
        if first.mode and other.mode and other.mode != first.mode:
            message = f'"{other.path}" already has mode {first.mode:03o}, from {first.origin}'
            yield finding("conflicting-mode", other.origin, message, "give both the same mode")
        if first.install_types and other.install_types not in (first.install_types, frozenset()):
            message = f'"{other.path}" is "{spell_types(first.install_types)}" at {first.origin}'
            yield finding("conflicting-type", other.origin, message, "give both the same types")


def _wider_contents(
    declarations: list[PlannedEntry], contents: list[PlannedEntry]
) -> Iterator[Diagnostic]:
    types = frozenset[InstallType]().union(*(each.install_types for each in declarations))
    wider = [
        entry
        for entry in contents
        if not entry.install_types <= types and "wider-than-parent" not in entry.origin.waived
    ]
    if types and wider:
        directory, needed = declarations[0], types.union(*(each.install_types for each in wider))
        others = f" and {len(wider) - 1} more" if len(wider) > 1 else ""
        yield finding(
            "wider-than-parent",
            directory.origin,
            f'"{directory.path}" has install_type="{spell_types(types)}", but other types install '
            f'"{wider[0].name}"{others} into it',
            f'write install_type="{spell_types(needed)}" here, or give those files fewer types',
        )


def _undeclared_parents(plan: Plan) -> Iterator[Diagnostic]:
    known = {entry.path for entry in plan.entries}
    known.update(link for entry in plan.entries for link in entry.links)
    for entry in plan.entries:
        if "undeclared-parent" in entry.origin.waived:
            continue
        for parent in (parent for path in (entry.path, *entry.links) for parent in parents(path)):
            if parent not in known and not parent.startswith(("/", "..")):
                known.add(parent)
                message = f'the directory "{parent}" is not declared, so it gets mode 755'
                yield finding("undeclared-parent", entry.origin, message, "add it to a <dir_info>")


def _empty_directories(plan: Plan, directories: list[PlannedEntry]) -> Iterator[Diagnostic]:
    certain: set[str] = set()
    possible: set[str] = set()
    for entry in plan.entries:
        optional = isinstance(entry, PlannedFile) and entry.optional
        filled = possible if optional else certain
        filled.update(parent for path in (entry.path, *entry.links) for parent in parents(path))
        if isinstance(entry, PlannedFile):
            filled.add(entry.path)
    for directory in directories:
        if directory.path not in certain:
            holds = "only optional files" if directory.path in possible else "nothing"
            message = f'"{directory.path}" gets {holds} from this manifest'
            remedy = "remove it, unless you want it even when it is empty"
            yield finding("empty-directory", directory.origin, message, remedy)
