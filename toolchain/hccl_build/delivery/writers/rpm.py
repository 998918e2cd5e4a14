"""An RPM package, which `rpmbuild` makes from a tree laid out for it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, gettempdir

from hccl_build.delivery.listing import ListedPath
from hccl_build.delivery.outputs import SCRATCH
from hccl_build.delivery.package import Package
from hccl_build.delivery.records import render
from hccl_build.delivery.signing import Signer, find_program
from hccl_build.delivery.supplies import to_disk
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.components import (
    Component,
    Dependency,
    components,
    copyright_file,
    shared_files,
    system_libraries,
    with_folders,
)
from hccl_build.delivery.writers.gzip_stream import LEVEL
from hccl_build.delivery.writers.members import File, Folder, Link, Member
from hccl_build.delivery.writers.tree import write_tree
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

DEVELOPMENT_SUFFIX = "-devel"
RELEASE = 1
FIRST_CHANGELOG_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # rpm drops entries that are much older.
PLAIN_PATH = re.compile(r"[\w./+-]+")
# Versions of rpmbuild disagree on how these are escaped in a list of files.
SPECIAL = re.compile(r'["%*?\[\]{}\\]')


def rpm_name(component: Component, package: Package) -> str:
    return f"{component.name}-{component.version}-{RELEASE}.{package.plan.target.arch}.rpm"


def split(
    package: Package, listing: Sequence[ListedPath], project: Project, archiver: Archiver
) -> list[Component]:
    shared = {package.root / each.path for each in shared_files(listing, package)}
    parts = []
    for part in components(package, listing, DEVELOPMENT_SUFFIX):
        notice = copyright_file(package.root, part, package, project, archiver.date.year)
        parts.append(_completed(replace(part, members=[*part.members, notice]), package, shared))
    return parts


def write_rpm(
    members: Iterable[Member],
    path: Path,
    component: Component,
    package: Package,
    project: Project,
    archiver: Archiver,
    signer: Signer | None,
) -> None:
    _check_named_files(component)
    # Not strftime's names, which follow the locale.
    date = format_datetime(max(archiver.date, FIRST_CHANGELOG_DATE))
    weekday, day, month, year, *_ = date.replace(",", "").split()
    spec = render(
        project,
        "rpm.spec",
        package=package,
        component=component,
        prefix=package.prefix,
        release=RELEASE,
        date=f"{weekday} {month} {day} {year}",
    )
    with _scratch_beside(path) as scratch:
        (scratch / "package.spec").write_bytes(spec)
        _lay_out(members, scratch / "root", archiver)
        _run_rpmbuild(scratch, package.plan.target.arch, archiver.epoch)
        if signer:
            signer.sign_rpm(scratch / "package.rpm")
        shutil.copyfile(scratch / "package.rpm", path)


def _completed(component: Component, package: Package, shared: Set[PurePosixPath]) -> Component:
    """With its libraries, and so that no path of it conflicts with another product's.

    rpm lets packages share only what is equal in all of them. So a folder has the same mode in
    each, and a shared file is a ghost, which a script links to the package's own copy.
    """
    folder = package.root / package.plan.settings.info_folder / "shared"
    shared = shared - set(component.configurable)  # The script would not keep their edits.
    members, copies = [], []
    for member in component.members:
        members.append(
            Folder(member.path, member.mode | 0o200) if isinstance(member, Folder) else member
        )
        if isinstance(member, File) and member.path in shared:
            members.append(replace(member, path=folder / member.path.relative_to(package.root)))
            copies.append((member.path, members[-1].path))
    depends = [
        Dependency(f"{library}({version})(64bit)")
        for library, versions in system_libraries(component, package).items()
        for version in ("", *versions)
    ]
    return replace(
        component,
        members=with_folders(members),
        depends=[*component.depends, *depends],
        shared_copies=copies,
    )


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    # rpmbuild's scripts split a path at spaces, and expand macros in it.
    folders = (str(path.parent.absolute()), gettempdir(), "/tmp")
    folder = next(filter(PLAIN_PATH.fullmatch, folders))
    with TemporaryDirectory(prefix=f"{SCRATCH}-", dir=folder) as scratch:
        yield Path(scratch)


def _check_named_files(component: Component) -> None:
    """Only these files are named in the spec. rpmbuild finds the others in the tree."""
    for path in [*component.configurable, *(path for path, _ in component.shared_copies)]:
        if found := SPECIAL.search(str(path)):
            message = (
                f'rpm cannot share "{path.name}" or keep its edits: its path contains {found[0]}'
            )
            raise UserError(finding("unsupported", None, message, "rename it"))


def _lay_out(members: Iterable[Member], root: Path, archiver: Archiver) -> None:
    members = list(members)
    write_tree(members, root)
    for member in reversed(members):  # A folder's mode may shut us out of it.
        path = root / to_disk(str(member.path))
        os.utime(path, (archiver.mtime(member),) * 2, follow_symlinks=False)
        if not isinstance(member, Link):
            path.chmod(member.mode)


def _run_rpmbuild(scratch: Path, arch: str, epoch: int) -> None:
    macros = {
        "_topdir": scratch,
        "_tmppath": scratch,
        "_rpmdir": scratch,
        "_rpmfilename": "package.rpm",
        "_binary_payload": f"w{LEVEL}.gzdio",
        "_buildhost": "localhost",
        "use_source_date_epoch_as_buildtime": 1,
    }
    command = [find_program("rpmbuild"), "-bb", "--noclean", "--nodeps", f"--target={arch}-linux"]
    command += [f"--define={name} {value}" for name, value in macros.items()]
    # A home of its own keeps the user's ~/.rpmmacros out of the package.
    env = {"HOME": str(scratch), "PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    result = subprocess.run(
        [*command, "package.spec"],
        cwd=scratch,
        env=env | {"SOURCE_DATE_EPOCH": str(epoch)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )
    if result.returncode:
        lines = result.stderr.strip().splitlines() or [f"status {result.returncode}"]
        cause = next((line for line in lines if line.startswith("error: ")), lines[-1])
        raise UserError(
            Diagnostic(
                code="rpmbuild-failed",
                message=f"rpmbuild failed: {cause.removeprefix('error: ')}",
                help=f"check the free space in {scratch.parent}, and a project's rpm.spec.j2",
            )
        )
