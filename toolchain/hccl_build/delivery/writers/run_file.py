"""The self-extracting `.run` file: a shell header, then the delivery tree as a gzipped tar."""

import gzip
import hashlib
import shlex
import tarfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

from hccl_build.delivery.package import Package
from hccl_build.delivery.records import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.members import PAYLOAD, Folder, Member
from hccl_build.delivery.writers.tree import control_members
from hccl_build.project import Project

UNCHECKED_LINES = 2  # The digest's own, and the one before it.
MAX_LINE_BYTES = 256
END_MARK_BYTES = 2 * tarfile.BLOCKSIZE


def write_run_file(
    members: Iterable[Member], path: Path, package: Package, project: Project, archiver: Archiver
) -> None:
    rest = iter(members)
    control = list(control_members(rest))
    header = _header(control, package, project, archiver)
    path.touch(mode=0o777)
    with path.open("r+b") as file:
        file.write(header(digest="0" * 64))  # Keeps the digest's place while the payload streams.
        file.writelines(archiver.tar_gz(chain(control, [Folder(PAYLOAD)], rest)))
        digest = _digest(file)
        file.seek(0)
        file.write(header(digest=digest))


def is_current(
    members: Iterable[Member], path: Path, package: Package, project: Project, archiver: Archiver
) -> bool:
    """Whether `write_run_file` would write what is there, which is far quicker to find out."""
    if not path.is_file():
        return False
    control = list(control_members(members))
    start = _archived(control, archiver)
    with path.open("rb") as file:
        header = _header(control, package, project, archiver)(digest=_digest(file))
        file.seek(0)
        return file.read(len(header)) == header and gzip.open(file).read(len(start)) == start


def _header(
    control: Sequence[Member], package: Package, project: Project, archiver: Archiver
) -> Callable[..., bytes]:
    return partial(
        render,
        project,
        "run-header.sh",
        package=package,
        control_bytes=len(_archived(control, archiver)),
        parts=[shlex.quote(str(m.path)) for m in control if m.path.match("installer/*.sh")],
    )


def _archived(control: Sequence[Member], archiver: Archiver) -> bytes:
    return b"".join(archiver.tar(control))[:-END_MARK_BYTES]


def _digest(file: BufferedIOBase) -> str:
    file.seek(0)
    for _ in range(UNCHECKED_LINES):
        file.readline(MAX_LINE_BYTES)
    return hashlib.file_digest(file, "sha256").hexdigest()
