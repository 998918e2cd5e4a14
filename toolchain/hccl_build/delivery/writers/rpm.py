"""An RPM package, which `rpmbuild` makes from a tree laid out for it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from hccl_build.delivery.disk_names import to_disk
from hccl_build.delivery.package import Package
from hccl_build.delivery.templates import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.components import Component
from hccl_build.delivery.writers.gzip_stream import LEVEL
from hccl_build.delivery.writers.members import Link, Member
from hccl_build.delivery.writers.system_tree import PREFIX
from hccl_build.delivery.writers.tree import write_tree
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

DEVELOPMENT_SUFFIX = "-devel"
RELEASE = 1
PLAIN_PATH = re.compile(r"[\w./+-]+")
# Versions of rpmbuild disagree on how these are escaped in a list of files.
SPECIAL = re.compile(r'["%*?\[\]{}]')


def rpm_name(component: Component, package: Package) -> str:
    return f"{component.name}-{component.version}-{RELEASE}.{package.plan.target.arch}.rpm"


def find_rpmbuild() -> str:
    if program := shutil.which("rpmbuild"):
        return program
    raise UserError(
        Diagnostic(
            code="missing-program",
            message="the rpm format needs rpmbuild, which is not on PATH",
            help="install rpm-build (on Debian: rpm), or choose another --format",
        )
    )


def write_rpm(
    members: Iterable[Member],
    path: Path,
    component: Component,
    package: Package,
    project: Project,
    archiver: Archiver,
) -> None:
    _check_configurable(component)
    spec = render(
        project, "rpm.spec", package=package, component=component, prefix=PREFIX, release=RELEASE
    )
    # rpmbuild's scripts split a path at spaces, and expand macros in it.
    temporary = gettempdir() if PLAIN_PATH.fullmatch(gettempdir()) else "/tmp"
    with TemporaryDirectory(prefix="hccl-build-rpm-", dir=temporary) as folder:
        scratch = Path(folder)
        (scratch / "package.spec").write_bytes(spec)
        _lay_out(members, scratch / "root", archiver.epoch)
        _run_rpmbuild(scratch, package.plan.target.arch, archiver.epoch)
        shutil.copyfile(scratch / "package.rpm", path)


def _check_configurable(component: Component) -> None:
    """Only these files are named in the spec. rpmbuild finds the others in the tree."""
    for path in component.configurable:
        if found := SPECIAL.search(str(path)):
            message = f'rpm cannot mark "{path.name}" as configurable: its path holds {found[0]}'
            raise UserError(finding("unsupported", None, message, "rename it"))


def _lay_out(members: Iterable[Member], root: Path, epoch: int) -> None:
    members = list(members)
    write_tree(members, root)
    for member in reversed(members):  # A folder's mode may shut us out of it.
        path = root / to_disk(str(member.path))
        os.utime(path, (epoch, epoch), follow_symlinks=False)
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
    command = [find_rpmbuild(), "-bb", "--noclean", "--nodeps", f"--target={arch}-linux"]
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
