"""The delivery tree as a list, for each format to write in its own way."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from hccl_build.delivery.listing import Row
from hccl_build.delivery.package import INFO_FILE, INSTALLER, INSTALLER_PARTS, Package
from hccl_build.delivery.templates import render
from hccl_build.manifest.plan import Kind
from hccl_build.project import Project

PAYLOAD = PurePosixPath("payload")


@dataclass(frozen=True, slots=True)
class Folder:
    path: PurePosixPath
    mode: int = 0o755


@dataclass(frozen=True, slots=True)
class Link:
    path: PurePosixPath
    target: str


@dataclass(frozen=True, slots=True)
class File:
    path: PurePosixPath
    content: Path | bytes
    mode: int = 0o644

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def digest(self, algorithm: str) -> str:
        with self.open() as file:
            digest = hashlib.new(algorithm, usedforsecurity=False)
            return hashlib.file_digest(file, lambda: digest).hexdigest()

    def open(self) -> io.BufferedIOBase:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")


Member: TypeAlias = Folder | Link | File


def with_top(members: Iterable[Member]) -> Iterator[Member]:
    """Adds the folder that they are all in."""
    yield Folder(PurePosixPath())
    yield from members


def list_members(rows: Sequence[Row], package: Package, project: Project) -> list[Member]:
    """Parents come first. Declared modes are left to the installer, so a tree can be removed."""
    installer = project.files("packaging", INSTALLER)[INSTALLER]
    parts = project.files("packaging", f"{INSTALLER_PARTS}/*")
    entries = render(project, "entries.tsv", entries=[(row, *_content(row)) for row in rows])
    members: list[Member] = [
        File(PurePosixPath(INSTALLER), installer, mode=0o755),
        Folder(PurePosixPath(INSTALLER_PARTS)),
        *(File(PurePosixPath(name), part) for name, part in parts.items()),
        File(PurePosixPath(INFO_FILE), render(project, INFO_FILE, package=package)),
        File(PurePosixPath("entries.tsv"), entries),
        Folder(PAYLOAD),
    ]
    for row in rows:
        match row.kind:
            case Kind.DIRECTORY:
                members.append(Folder(PAYLOAD / row.path))
            case Kind.LINK:
                members.append(Link(PAYLOAD / row.path, row.target))
            case Kind.FILE:
                members.append(File(PAYLOAD / row.path, row.content))
    return members


def _content(row: Row) -> tuple[str, int]:
    """What the installer compares an entry with, and its size."""
    if row.kind is not Kind.FILE:
        return row.target or "-", 0
    file = File(PurePosixPath(row.path), row.content)
    return file.digest("sha256"), file.size
