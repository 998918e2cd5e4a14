"""Members as a tar stream, which names no owner and takes nothing from the machine."""

import io
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from hccl_build.delivery.writers.gzip_stream import gzipped
from hccl_build.delivery.writers.members import File, Folder, Link, Member, with_top

DEFAULT_EPOCH = 315_532_800  # 1980. GNU tar warns of the date 0.
READ_BYTES = 2**16


@dataclass(frozen=True, slots=True)
class Archiver:
    epoch: int = DEFAULT_EPOCH  # The date of everything.
    threads: int = 1

    @property
    def date(self) -> datetime:
        return datetime.fromtimestamp(self.epoch, UTC)

    @property
    def timestamp(self) -> str:
        return self.date.strftime("%Y-%m-%dT%H:%M:%SZ")

    def mtime(self, member: Member) -> int:
        return max(self.epoch - member.age, 0) if isinstance(member, File) else self.epoch

    def tar_gz(self, members: Iterable[Member], prefix: str = "") -> Iterator[bytes]:
        return gzipped(self.tar(members, prefix), self.threads)

    def tar(self, members: Iterable[Member], prefix: str = "") -> Iterator[bytes]:
        for member in members:
            info = tarfile.TarInfo(f"{prefix}{member.path}".removesuffix("/."))
            info.mtime = self.mtime(member)
            match member:
                case Folder():
                    info.type, info.mode = tarfile.DIRTYPE, member.mode
                    yield _header(info)
                case Link():
                    info.type, info.mode, info.linkname = tarfile.SYMTYPE, 0o777, member.target
                    yield _header(info)
                case File():
                    info.mode = member.mode
                    yield from _file(info, member)
        yield bytes(2 * tarfile.BLOCKSIZE)


def write_tarball(members: Iterable[Member], path: Path, top: str, archiver: Archiver) -> None:
    with path.open("wb") as file:
        file.writelines(archiver.tar_gz(with_top(members), f"{top}/"))


def _header(info: tarfile.TarInfo) -> bytes:
    return info.tobuf(tarfile.GNU_FORMAT, "utf-8")


def _file(info: tarfile.TarInfo, member: File) -> Iterator[bytes]:
    with member.content.open() as source:
        info.size = source.seek(0, io.SEEK_END)
        source.seek(0)
        yield _header(info)
        while piece := source.read(READ_BYTES):
            yield piece
    yield bytes(-info.size % tarfile.BLOCKSIZE)
