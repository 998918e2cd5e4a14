"""The delivery tree: what it holds, and writing it to disk."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath

from hccl_build.delivery.listing import ListedPath
from hccl_build.delivery.package import INFO_FILE, INSTALLER, INSTALLER_PARTS, Package
from hccl_build.delivery.records import render
from hccl_build.delivery.supplies import to_disk
from hccl_build.delivery.writers.members import (
    ENTRIES_FILE,
    PAYLOAD,
    Content,
    File,
    Folder,
    Link,
    Member,
)
from hccl_build.manifest.plan import Kind
from hccl_build.project import Project


def list_members(listing: Sequence[ListedPath], package: Package, project: Project) -> list[Member]:
    """Parents come first. Declared modes are left to the installer, so a tree can be removed."""
    installer = project.files("packaging", INSTALLER)[INSTALLER]
    parts = project.files("packaging", f"{INSTALLER_PARTS}/*")
    entries = render(project, ENTRIES_FILE, entries=[(each, *_compared(each)) for each in listing])
    members: list[Member] = [
        File(PurePosixPath(INSTALLER), Content(installer), mode=0o755),
        Folder(PurePosixPath(INSTALLER_PARTS)),
        *(File(PurePosixPath(name), Content(part)) for name, part in parts.items()),
        File(PurePosixPath(INFO_FILE), Content(render(project, INFO_FILE, package=package))),
        File(PurePosixPath(ENTRIES_FILE), Content(entries)),
        Folder(PAYLOAD),
    ]
    for each in listing:
        match each.kind:
            case Kind.DIRECTORY:
                members.append(Folder(PAYLOAD / each.path))
            case Kind.LINK:
                members.append(Link(PAYLOAD / each.path, each.target))
            case Kind.FILE:
                members.append(File(PAYLOAD / each.path, each.content))
    return members


def control_members(members: Iterable[Member]) -> Iterator[Member]:
    """Those before the payload. They hold its digests, so they change whenever it does."""
    return takewhile(lambda member: member.path != PAYLOAD, members)


def has_same_lists(members: Iterable[Member], tree: Path) -> bool:
    files = [member for member in control_members(members) if isinstance(member, File)]
    return all(
        (tree / file.path).is_file() and (tree / file.path).read_bytes() == file.content.read()
        for file in files
    )


def write_tree(members: Iterable[Member], tree: Path) -> None:
    tree.mkdir()
    for member in members:
        path = tree / to_disk(str(member.path))
        match member:
            case Folder():
                path.mkdir()
            case Link():
                path.symlink_to(to_disk(member.target))
            case File():
                path.touch(mode=0o777 if member.mode & 0o100 else 0o666)
                with member.content.open() as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)


def _compared(listed: ListedPath) -> tuple[str, int]:
    """What the installer compares an entry with, and its size."""
    if listed.kind is Kind.FILE:
        return listed.content.sha256, listed.content.size
    return listed.target or "-", 0
