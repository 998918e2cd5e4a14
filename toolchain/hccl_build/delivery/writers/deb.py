"""A Debian package: an `ar` archive of its format, its control files and its tree."""

import gzip
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from email.utils import format_datetime
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from hccl_build import __version__
from hccl_build.delivery.listing import SET_ENV, ListedPath
from hccl_build.delivery.package import Package
from hccl_build.delivery.records import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.components import (
    SYSTEM_LIBRARIES,
    Component,
    Dependency,
    components,
    configurable_files,
    copyright_file,
    native_name,
    shared_files,
    system_libraries,
    system_member,
    with_folders,
)
from hccl_build.delivery.writers.members import Content, File, Member, with_top
from hccl_build.diagnostics import UserError
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

DEVELOPMENT_SUFFIX = "-dev"
SET_ENV_PACKAGE = "cann-set-env"
MAX_PART_BYTES = 10**10 - 1  # `ar` gives a size ten digits.


def split(
    package: Package, listing: Sequence[ListedPath], project: Project, archiver: Archiver
) -> list[Component]:
    """dpkg lets only one package own a file, so what products share is packaged on its own."""
    shared: dict[str, list[ListedPath]] = defaultdict(list)
    for each in shared_files(listing, package):
        shared[native_name(f"cann-{each.block}") if each.block else SET_ENV_PACKAGE].append(each)
    shared.pop(native_name(package.full_name), None)  # A shared block that is packaged by itself.
    moved = {each.path for files in shared.values() for each in files}
    run, *others = components(
        package, [e for e in listing if e.path not in moved], DEVELOPMENT_SUFFIX
    )
    run = replace(
        run,
        depends=[*run.depends, *map(Dependency, sorted(shared.keys() - {SET_ENV_PACKAGE}))],
        recommends=list(shared.keys() & {SET_ENV_PACKAGE}),
    )
    for name, files in shared.items():
        members = [system_member(each, package) for each in files]
        others.append(
            Component(
                name=name,
                version=__version__ if name == SET_ENV_PACKAGE else run.version,
                members=members,
                configurable=configurable_files(members, package),
                replaces=[run.name],  # An earlier release of the product held these itself.
                is_shared=True,
            )
        )
    return [_completed(each, package, project, archiver) for each in (run, *others)]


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


def _completed(
    component: Component, package: Package, project: Project, archiver: Archiver
) -> Component:
    """With its libraries, and the two documents that Debian asks of every package."""
    depends = [Dependency(component.runtime, "=", component.version)] if component.runtime else []
    depends += [*component.depends, *_library_packages(component, package)]
    date = archiver.date
    notice = copyright_file(PurePosixPath("usr"), component, package, project, date.year)
    changelog = render(
        project, "deb-changelog", package=package, component=component, date=format_datetime(date)
    )
    zipped = Content(gzip.compress(changelog, mtime=0))
    documents = [notice, File(notice.path.with_name("changelog.gz"), zipped)]
    members = with_folders([*component.members, *documents])
    replaces = list(component.replaces)
    if component.name != SET_ENV_PACKAGE and any(m.path == package.root / SET_ENV for m in members):
        replaces.append(SET_ENV_PACKAGE)  # So a product's own wins, whichever comes first.
    return replace(component, members=members, depends=depends, replaces=replaces)


def _library_packages(component: Component, package: Package) -> Iterator[Dependency]:
    libraries = system_libraries(component, package)
    glibc = [
        tuple(map(int, match[1].split(".")))
        for versions in libraries.values()
        for match in map(re.compile(r"GLIBC_(\d+(?:\.\d+)*)").fullmatch, versions)
        if match
    ]
    for name in sorted({SYSTEM_LIBRARIES[library] for library in libraries}):
        if name == "libc6" and glibc:
            yield Dependency(name, ">=", ".".join(map(str, max(glibc))))
        else:
            yield Dependency(name)


def _control_files(component: Component, package: Package, project: Project) -> Iterator[File]:
    files = [member for member in component.members if isinstance(member, File)]
    kibibytes = sum(math.ceil(file.content.size / 1024) for file in files)
    control = render(
        project, "deb-control", package=package, component=component, kibibytes=kibibytes
    )
    yield File(PurePosixPath("control"), Content(control))
    lists = {
        "conffiles": [f"/{path}\n" for path in component.configurable],
        "md5sums": [f"{file.content.digest('md5')}  {file.path}\n" for file in files],
    }
    for name, lines in lists.items():
        if lines:
            yield File(PurePosixPath(name), Content("".join(lines).encode()))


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
