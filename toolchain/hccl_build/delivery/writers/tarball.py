"""The delivery tree as a `.tar.gz`, within one folder."""

from collections.abc import Iterable
from pathlib import Path

from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.members import Member, with_top


def write_tarball(members: Iterable[Member], path: Path, top: str, archiver: Archiver) -> None:
    with path.open("wb") as file:
        file.writelines(archiver.tar_gz(with_top(members), f"{top}/"))
