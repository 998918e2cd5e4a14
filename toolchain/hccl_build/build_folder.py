"""Writes into a folder that may also hold its user's files, and never harms those.

A file is recorded as ours before it is made. Only a recorded file is replaced or deleted, and never
through a link.
"""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.files import replace_file
from hccl_build.old_build_folder import files_of_first_release

RECORD = ".hccl-build-files.json"


class BuildFolder:
    """Names are paths from the root. Each is in a group, so that dead ones can be told."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._groups = _read_record(root / RECORD)
        self._real_folders = {""}
        self._record(_inside(files_of_first_release(root)) | self._groups)

    def claim(self, groups: Mapping[str, str], harmless: Collection[str] = ()) -> None:
        """Records names in their groups. A file that is there must be ours, or be `harmless`."""
        for name in groups:
            self._check_parents(name)
            is_free = name in self._groups or name in harmless
            if not is_free and os.path.lexists(self.root / name):
                raise _refusal(
                    self.root / name, "this file is in the way, but hccl-build did not make it"
                )
        if not groups.items() <= self._groups.items():
            self._record(self._groups | dict(groups))

    def write(self, group: str, texts: Mapping[str, str]) -> None:
        """Leaves an equal file and its date alone, so that other tools see no change."""
        contents = {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
        equal = {name for name in texts if _holds(self.root / name, contents[name])}
        self.claim(dict.fromkeys(texts, group), harmless=equal)
        for name in texts.keys() - equal:
            replace_file(self.root / name, contents[name])

    def link(self, group: str, targets: Mapping[str, Path]) -> None:
        equal = {name for name, target in targets.items() if _leads_to(self.root / name, target)}
        self.claim(dict.fromkeys(targets, group), harmless=equal)
        for name in targets.keys() - equal:
            link = self.root / name
            link.parent.mkdir(parents=True, exist_ok=True)
            if link.is_dir() and not link.is_symlink():
                _remove_copy(link, targets[name])
            link.unlink(missing_ok=True)
            link.symlink_to(targets[name])

    def prune(self, keep: Mapping[str, Collection[str]]) -> None:
        """Deletes all other files of these groups."""
        dead = [
            name
            for name, group in self._groups.items()
            if group in keep and name not in keep[group]
        ]
        for name in dead:
            self._check_parents(name)
            (self.root / name).unlink(missing_ok=True)
        self._record({name: self._groups[name] for name in self._groups.keys() - dead})

    def groups(self) -> set[str]:
        return set(self._groups.values())

    def _check_parents(self, name: str) -> None:
        parent = name.rpartition("/")[0]
        if parent not in self._real_folders:
            self._check_parents(parent)
            if (self.root / parent).is_symlink():
                raise _refusal(self.root / parent, "nothing is written through a link like this")
            self._real_folders.add(parent)

    def _record(self, groups: dict[str, str]) -> None:
        if groups != self._groups:
            replace_file(self.root / RECORD, json.dumps(groups, indent=0, sort_keys=True).encode())
            self._groups = groups


def _inside(groups: Mapping[str, object]) -> dict[str, str]:
    """A record that was tampered with must not lead out of the folder."""
    return {
        name: str(group)
        for name, group in groups.items()
        if "\0" not in name and {"", ".", ".."}.isdisjoint(name.split("/"))
    }


def _read_record(path: Path) -> dict[str, str]:
    """With a damaged record, nothing counts as ours."""
    try:
        return _inside(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, AttributeError):
        return {}


def _holds(path: Path, content: bytes) -> bool:
    return not path.is_symlink() and path.is_file() and path.read_bytes() == content


def _leads_to(link: Path, target: Path) -> bool:
    return link.is_symlink() and link.readlink() == target


def _remove_copy(copy: Path, original: Path) -> None:
    """`cp -L` turns a link to a folder into a copy of it. A true copy holds nothing to lose."""
    from shutil import rmtree

    for file in copy.rglob("*"):
        twin = original / file.relative_to(copy)
        if not file.is_dir() and not (twin.is_file() and _holds(file, twin.read_bytes())):
            raise _refusal(file, "this file is in the way, but hccl-build did not make it")
    rmtree(copy)


def _refusal(path: Path, reason: str) -> UserError:
    return UserError(
        Diagnostic(
            code="not-our-file",
            location=Location(path),
            message=reason,
            help="move it away, or choose another place for the output",
        )
    )
