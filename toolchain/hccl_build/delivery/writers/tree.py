"""The delivery tree on disk."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from hccl_build.delivery.disk_names import to_disk
from hccl_build.delivery.package import FORMAT, INFO_FILE, INSTALLER
from hccl_build.delivery.writers.members import File, Folder, Link, Member
from hccl_build.diagnostics import Diagnostic, Location, UserError


def write_tree(members: Iterable[Member], tree: Path) -> None:
    tree.mkdir()
    for member in members:
        path = tree / to_disk(str(member.path))
        match member:
            case Folder():
                path.mkdir()
            case Link():
                path.symlink_to(to_disk(member.target))
            case File():
                path.touch(mode=0o777 if member.mode & 0o100 else 0o666)
                with member.open() as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)


def read_tree_info(tree: Path) -> dict[str, str]:
    """The last value of each key in `package.info`; none if the tree is absent or empty.

    Anything else at that path is refused, so that it is never replaced or run.
    """
    if not tree.is_symlink():
        if not tree.exists() or (tree.is_dir() and not any(tree.iterdir())):
            return {}
        if (tree / INSTALLER).is_file() and (tree / INFO_FILE).is_file():
            lines = (tree / INFO_FILE).read_text(encoding="utf-8", errors="replace").splitlines()
            info = dict(line.split("=", 1) for line in lines if "=" in line)
            if info.get("format") == str(FORMAT):
                return info
    raise UserError(
        Diagnostic(
            code="foreign-output",
            location=Location(tree),
            message=f"this is not a delivery tree that hccl-build wrote in format {FORMAT}",
            help="move it away, or choose another --output",
        )
    )
