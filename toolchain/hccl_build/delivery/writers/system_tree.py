"""What root's install leaves in a file system, for the formats that come with no installer."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from hccl_build.delivery.listing import Row
from hccl_build.delivery.writers.members import File, Folder, Link, Member
from hccl_build.manifest.plan import InstallType, Kind, Settings, parents

PREFIX = PurePosixPath("usr/local/Ascend")
ROOT = PREFIX / "cann"


def system_members(
    rows: Sequence[Row],
    settings: Settings,
    install_type: InstallType,
    *,
    without: Collection[InstallType] = (),
) -> list[Member]:
    """The entries of one install type that have none of `without`, and the folders above them."""
    file_list = f"{settings.info_folder}/script/filelist.csv"
    chosen = {
        row.path
        for row in rows
        if install_type in row.install_types
        and row.install_types.isdisjoint(without)
        # The rest of that folder is the uninstaller, which would find no record.
        and (row.path == file_list or not settings.is_script(row.path))
    }
    if not chosen:
        return []
    chosen |= {parent for path in chosen for parent in parents(path)}
    above = [Folder(path) for path in (*reversed(ROOT.parents[:-1]), ROOT)]
    return [*above, *(_member(row) for row in rows if row.path in chosen)]


def _member(row: Row) -> Member:
    path = ROOT / row.path
    # CANN's rule for --install-for-all: others may do what the group may, except write.
    mode = row.mode & 0o770 | row.mode >> 3 & 0o5
    match row.kind:
        case Kind.DIRECTORY:
            return Folder(path, mode)
        case Kind.LINK:
            return Link(path, row.target)
        case Kind.FILE:
            return File(path, row.content, mode)
