"""The delivery tree as a list, for each format to write in its own way."""

import io
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TypeAlias

from hccl_build.delivery.listing import list_rows
from hccl_build.delivery.package import INFO_FILE, INSTALLER, Package
from hccl_build.delivery.templates import render
from hccl_build.manifest.plan import Kind
from hccl_build.project import Project

PAYLOAD = PurePosixPath("payload")


@dataclass(frozen=True, slots=True)
class Folder:
    path: PurePosixPath


@dataclass(frozen=True, slots=True)
class Link:
    path: PurePosixPath
    target: str


@dataclass(frozen=True, slots=True)
class File:
    """Declared modes are left to the installer, so that an unpacked tree can always be removed."""

    path: PurePosixPath
    content: Path | bytes
    executable: bool = False

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")


Member: TypeAlias = Folder | Link | File


def list_members(package: Package, project: Project) -> list[Member]:
    """Parents come first."""
    rows = list_rows(package, project)
    installer = project.files("packaging", INSTALLER)[INSTALLER]
    members: list[Member] = [
        File(PurePosixPath(INSTALLER), installer, executable=True),
        File(PurePosixPath(INFO_FILE), render(project, INFO_FILE, package=package)),
        File(PurePosixPath("entries.tsv"), render(project, "entries.tsv", rows=rows)),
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
