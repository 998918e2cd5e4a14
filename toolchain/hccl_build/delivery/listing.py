"""The installer's list: every path once, parents first, with nothing left to work out."""

import posixpath
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePosixPath

from hccl_build.delivery.package import Package
from hccl_build.manifest.plan import InstallType

UNDECLARED_DIRECTORY_MODE = 0o755
INFO_MODE = 0o440
LINK_MODE = 0o777


class Kind(StrEnum):
    DIRECTORY = "d"
    FILE = "f"
    LINK = "l"


@dataclass(frozen=True, slots=True)
class Row:
    kind: Kind
    path: PurePosixPath
    mode: int
    install_types: frozenset[InstallType]
    target: str = ""  # Of a link, relative to its folder.


def list_rows(package: Package) -> list[Row]:
    directories, files = package.plan.directories, package.payload.sources
    declared = [
        *(Row(Kind.DIRECTORY, each.path, each.mode, each.install_types) for each in directories),
        *(Row(Kind.FILE, each.path, each.mode, each.install_types) for each in files),
        *(
            Row(Kind.LINK, link, LINK_MODE, entry.install_types, _relative(entry.path, link.parent))
            for entry in [*directories, *files]
            for link in entry.links
        ),
        Row(Kind.FILE, package.installed_info, INFO_MODE, frozenset(InstallType)),
    ]

    # Of a directory's declarations, the first gives the mode. It is installed whenever one of
    # them, or anything inside it, is.
    rows = {row.path: row for row in reversed(declared)}
    for row in declared:
        for path in [row.path, *row.path.parents[:-1]]:
            held = rows.get(path) or Row(
                Kind.DIRECTORY, path, UNDECLARED_DIRECTORY_MODE, frozenset()
            )
            if not row.install_types <= held.install_types:
                rows[path] = replace(held, install_types=held.install_types | row.install_types)
    return sorted(rows.values(), key=lambda row: row.path.parts)


def _relative(target: PurePosixPath, folder: PurePosixPath) -> str:
    return posixpath.relpath(f"/{target}", f"/{folder}")
