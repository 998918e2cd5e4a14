"""A Debian package: an `ar` archive of its format, its control files and its tree."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from hccl_build.delivery.package import Package
from hccl_build.delivery.templates import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.components import Component
from hccl_build.delivery.writers.members import File, Member, with_top
from hccl_build.diagnostics import UserError
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

DEVELOPMENT_SUFFIX = "-dev"
MAX_PART_BYTES = 10**10 - 1  # `ar` gives a size ten digits.


def deb_name(component: Component, package: Package) -> str:
    return f"{component.name}_{component.version}_{package.plan.target.arch.short_name}.deb"


def write_deb(
    members: Iterable[Member],
    path: Path,
    component: Component,
    package: Package,
    project: Project,
    archiver: Archiver,
) -> None:
    control = _control_files(component, package, project)
    with path.open("wb") as file:
        file.write(b"!<arch>\n")
        _add_part(file, "debian-binary", [b"2.0\n"], archiver.epoch)
        for name, content in [("control.tar.gz", control), ("data.tar.gz", members)]:
            _add_part(file, name, archiver.tar_gz(with_top(content), "./"), archiver.epoch)


def _control_files(component: Component, package: Package, project: Project) -> Iterator[File]:
    files = [member for member in component.members if isinstance(member, File)]
    kibibytes = sum(math.ceil(file.size / 1024) for file in files)
    control = render(
        project, "deb-control", package=package, component=component, kibibytes=kibibytes
    )
    yield File(PurePosixPath("control"), control)
    lists = {
        "conffiles": [f"/{path}\n" for path in component.configurable],
        "md5sums": [f"{file.digest('md5')}  {file.path}\n" for file in files],
    }
    for name, lines in lists.items():
        if lines:
            yield File(PurePosixPath(name), "".join(lines).encode())


def _add_part(file: BinaryIO, name: str, content: Iterable[bytes], epoch: int) -> None:
    def header(size: int) -> bytes:
        return f"{name:<16}{epoch:<12}{0:<6}{0:<6}{100644:<8}{size:<10}`\n".encode()

    start = file.tell()
    file.write(header(0))
    size = sum(map(file.write, content))
    if size > MAX_PART_BYTES:
        message = "a deb cannot hold more than 10 GB, compressed"
        raise UserError(finding("unsupported", None, message, "choose another --format"))
    file.write(b"\n" * (size % 2))
    end = file.tell()
    file.seek(start)
    file.write(header(size))
    file.seek(end)
