"""The self-extracting `.run` file: a shell header, then the delivery tree as a gzipped tar."""

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from hccl_build.delivery.archive import Archiver
from hccl_build.delivery.members import Member
from hccl_build.delivery.package import Package
from hccl_build.delivery.templates import render
from hccl_build.project import Project


def write_run_file(
    members: Iterable[Member], path: Path, package: Package, project: Project, archiver: Archiver
) -> None:
    header = partial(render, project, "run-header.sh", package=package)
    # The digest is known last. A blank of its length keeps its place while the payload streams.
    blank = "0" * 64
    header_lines = header(digest=blank, header_lines=0).count(b"\n")

    path.touch(mode=0o777)
    with path.open("r+b") as file:
        payload_start = file.write(header(digest=blank, header_lines=header_lines))
        file.writelines(archiver.tar_gz(members))
        file.seek(payload_start)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        file.write(header(digest=digest, header_lines=header_lines))
