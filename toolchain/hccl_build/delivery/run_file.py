"""The self-extracting `.run` file: a shell header, then the delivery tree as a gzipped tar."""

import gzip
import hashlib
import io
import tarfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from hccl_build.delivery.members import File, Folder, Link, Member
from hccl_build.delivery.package import Package
from hccl_build.delivery.templates import render
from hccl_build.project import Project

GZIP_LEVEL = 4  # As CANN's packages have it: higher levels cost much time and save little.


def write_run_file(
    members: Iterable[Member], path: Path, package: Package, project: Project
) -> None:
    header = partial(render, project, "run-header.sh", package=package)
    # The digest is known last. A blank of its length keeps its place while the payload streams.
    blank = "0" * 64
    header_lines = header(digest=blank, header_lines=0).count(b"\n")

    path.touch(mode=0o777)
    with path.open("r+b") as file:
        payload_start = file.write(header(digest=blank, header_lines=header_lines))
        with (
            gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as stream,
            tarfile.TarFile(None, "w", stream, tarfile.GNU_FORMAT, encoding="utf-8") as archive,
        ):
            for member in members:
                _add(archive, member)
        file.seek(payload_start)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        file.write(header(digest=digest, header_lines=header_lines))


def _add(archive: tarfile.TarFile, member: Member) -> None:
    info = tarfile.TarInfo(str(member.path))  # Its defaults name no owner and no date.
    match member:
        case Folder():
            info.type, info.mode = tarfile.DIRTYPE, 0o755
            archive.addfile(info)
        case Link():
            info.type, info.linkname = tarfile.SYMTYPE, member.target
            archive.addfile(info)
        case File():
            with member.open() as source:
                info.mode = 0o755 if member.executable else 0o644
                info.size = source.seek(0, io.SEEK_END)
                source.seek(0)
                archive.addfile(info, source)
