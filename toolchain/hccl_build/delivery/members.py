"""The delivery tree as a list, for each format to write in its own way."""

import io
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TypeAlias

from hccl_build.delivery.listing import Kind, list_rows
from hccl_build.delivery.package import INFO_FILE, Package
from hccl_build.delivery.templates import render
from hccl_build.project import Project

INSTALLER = "install.sh"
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
    rows = list_rows(package)
    info = render(project, INFO_FILE, package=package)
    contents: dict[PurePosixPath, Path | bytes] = {package.installed_info: info}
    contents.update((file.path, source) for file, source in package.payload.sources.items())

    installer = project.files("packaging", INSTALLER)[INSTALLER]
    members: list[Member] = [
        File(PurePosixPath(INSTALLER), installer, executable=True),
        File(PurePosixPath(INFO_FILE), info),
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
                members.append(File(PAYLOAD / row.path, contents[row.path]))
    return members
