"""What changes for users from one plan to another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from hccl_build.manifest.file_lints import HEADER_SUFFIXES, SHARED_LIBRARY
from hccl_build.manifest.plan import (
    InstallType,
    Kind,
    Plan,
    PlannedEntry,
    PlannedFile,
    parents,
    spell_types,
)

# What has no extension in one of these folders is taken for a directory of headers or libraries.
INTERFACE_FOLDER = re.compile(r"(^|/)(include|inc|pkg_inc|lib|lib64|devlib)(/[^.]*)?$")


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    what: str  # "added", "removed", "moved", "lost", or one of `PROPERTIES`.
    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class _Installed:
    kind: Kind
    entry: PlannedEntry  # Of a link, its target.
    install_types: frozenset[InstallType]


PROPERTIES: Mapping[str, Callable[[_Installed], str]] = {
    "kind": lambda each: each.kind,
    "mode": lambda each: "" if each.kind is Kind.LINK else _mode(each.entry),
    "target": lambda each: each.entry.path if each.kind is Kind.LINK else "",
    "types": lambda each: spell_types(each.install_types) or "none",
    "optional": lambda each: (
        str(each.entry.optional).lower() if isinstance(each.entry, PlannedFile) else ""
    ),
    "feature": lambda each: each.entry.written.get("feature", "all"),
    "chip": lambda each: each.entry.written.get("chip", "all"),
}


def find_changes(old_plan: Plan, new_plan: Plan) -> list[Change]:
    old, new = _installed(old_plan), _installed(new_plan)
    moves = _moves(old, new)
    changes = [Change(path, "moved", path, moves[path]) for path in moves]
    for path, before in old.items():
        if after := new.get(moves.get(path, path)):
            changes += _differences(moves.get(path, path), before, after)
        else:
            changes.append(Change(path, "removed", _describe(before), None))
    added = new.keys() - old.keys() - set(moves.values())
    changes += [Change(path, "added", None, _describe(new[path])) for path in added]
    return sorted(changes, key=lambda change: (change.path, change.what))


def find_losses(old_plan: Plan, new_plan: Plan) -> Iterator[Change]:
    """Paths of headers, libraries and device objects that an install of some type no longer has."""
    new = _installed(new_plan)
    wildcards = [file for file in new_plan.files if file.wildcard]
    for path, before in sorted(_installed(old_plan).items()):
        if before.kind is not Kind.DIRECTORY and _is_interface(before.entry.path):
            after = new.get(_followed(path, new)) or _wildcard_for(path, wildcards)
            if lost := before.install_types - (after.install_types if after else frozenset()):
                yield Change(path, "lost", spell_types(lost), None)


def _installed(plan: Plan) -> dict[str, _Installed]:
    found: dict[str, _Installed] = {}
    groups = [(Kind.FILE, (*plan.files, *plan.generated)), (Kind.DIRECTORY, plan.directories)]
    for kind, entries in groups:
        for entry in entries:
            for path, what in [(entry.path, kind), *((link, Kind.LINK) for link in entry.links)]:
                first = found.setdefault(path, _Installed(what, entry, entry.install_types))
                if first.kind is what:
                    found[path] = replace(
                        first, install_types=first.install_types | entry.install_types
                    )
    return found


def _moves(old: Mapping[str, _Installed], new: Mapping[str, _Installed]) -> dict[str, str]:
    """A file has moved if its name left exactly one place and came to exactly one."""
    gone: dict[str, list[str]] = defaultdict(list)
    come: dict[str, list[str]] = defaultdict(list)
    for by_name, here, there in [(gone, old, new), (come, new, old)]:
        for path, each in here.items():
            if each.kind is Kind.FILE and path not in there:
                by_name[each.entry.name].append(path)
    return {
        paths[0]: come[name][0]
        for name, paths in gone.items()
        if len(paths) == len(come[name]) == 1
    }


def _differences(path: str, before: _Installed, after: _Installed) -> Iterator[Change]:
    for what, read in PROPERTIES.items():
        old, new = read(before), read(after)
        if old and new and old != new:
            yield Change(path, what, old, new)


def _followed(path: str, installed: Mapping[str, _Installed]) -> str:
    """Where `path` leads, if a link has taken the place of one of its folders."""
    for parent in parents(path):
        if parent in installed and installed[parent].kind is Kind.LINK:
            return installed[parent].entry.path + path.removeprefix(parent)
    return path


def _wildcard_for(path: str, wildcards: Iterable[PlannedFile]) -> _Installed | None:
    folder, _, name = path.rpartition("/")
    file = next((w for w in wildcards if w.folder == folder and w.matching([name])), None)
    return _Installed(Kind.FILE, file, file.install_types) if file else None


def _is_interface(path: str) -> bool:
    return path.endswith((*HEADER_SUFFIXES, ".a", ".o")) or any(
        pattern.search(path) for pattern in (SHARED_LIBRARY, INTERFACE_FOLDER)
    )


def _describe(each: _Installed) -> str:
    return f"link to {each.entry.path}" if each.kind is Kind.LINK else each.kind


def _mode(entry: PlannedEntry) -> str:
    return entry.written.get("install_mod", "none") if entry.mode is None else f"{entry.mode:03o}"
