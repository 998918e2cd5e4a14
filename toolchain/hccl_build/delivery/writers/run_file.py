"""The self-extracting `.run` file: a shell header, then the delivery tree as a gzipped tar."""

import hashlib
import tarfile
from collections.abc import Iterable
from functools import partial
from itertools import chain, takewhile
from pathlib import Path

from hccl_build.delivery.package import Package
from hccl_build.delivery.templates import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.members import PAYLOAD, Folder, Member
from hccl_build.project import Project

UNCHECKED_LINES = 2  # The digest's own, and the one before it.
END_MARK_BYTES = 2 * tarfile.BLOCKSIZE


def write_run_file(
    members: Iterable[Member], path: Path, package: Package, project: Project, archiver: Archiver
) -> None:
    rest = iter(members)
    control = list(takewhile(lambda member: member.path != PAYLOAD, rest))
    header = partial(
        render,
        project,
        "run-header.sh",
        package=package,
        control_bytes=sum(map(len, archiver.tar(control))) - END_MARK_BYTES,
        parts=[member.path for member in control if member.path.match("installer/*.sh")],
    )
    path.touch(mode=0o777)
    with path.open("r+b") as file:
        file.write(header(digest="0" * 64))  # Keeps the digest's place while the payload streams.
        file.writelines(archiver.tar_gz(chain(control, [Folder(PAYLOAD)], rest)))
        file.seek(0)
        for _ in range(UNCHECKED_LINES):
            file.readline()
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        file.write(header(digest=digest))
