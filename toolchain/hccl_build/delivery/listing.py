"""The installer's list: every path once, parents first, with nothing left to work out."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hccl_build.delivery.package import INSTALLER_PARTS, Package
from hccl_build.delivery.payload import Node
from hccl_build.delivery.records import EXECUTE, generate, list_records
from hccl_build.manifest.plan import InstallType, Kind, PlannedEntry, parents
from hccl_build.project import Project

UNDECLARED_DIRECTORY_MODE = 0o755
LINK_MODE = 0o777
SET_ENV = "set_env.sh"
SET_ENV_SOURCE = f"{INSTALLER_PARTS}/set_env.in"  # Written for the default prefix.
# CANN's packages keep these top-level links in this block, and remove them with its last owner.
COMMON_LINKS = ("bin", "conf", "devlib", "include", "lib64", "pkg_inc")
COMMON_BLOCK = "EngineeringCommon"


class Row(NamedTuple):
    kind: Kind
    path: str
    mode: int
    install_types: frozenset[InstallType]
    content: Path | bytes = b""  # Of a file.
    target: str = ""  # Of a link, relative to its folder.
    block: str = ""  # Under which CANN's package database counts its owners.


def list_rows(package: Package, project: Project) -> list[Row]:
    declared = list(_declared_rows(package, project))
    # Of a path's declarations, the first gives the mode. It is installed whenever one of them, or
    # anything inside it, is.
    rows = {row.path: row for row in reversed(declared)}
    for row in declared:
        for path in [row.path, *parents(row.path)]:
            held = rows.get(path) or Row(
                Kind.DIRECTORY, path, UNDECLARED_DIRECTORY_MODE, frozenset()
            )
            if not row.install_types <= held.install_types:
                rows[path] = held._replace(install_types=held.install_types | row.install_types)
    return sorted(rows.values(), key=lambda row: row.path.split("/"))


def _declared_rows(package: Package, project: Project) -> Iterator[Row]:
    plan, payload = package.plan, package.payload
    yield from (_row(Kind.DIRECTORY, directory) for directory in plan.directories)
    yield from map(_node_row, payload.nodes)
    for file in plan.generated:
        if not plan.settings.is_script(file.path):
            yield _row(Kind.FILE, file)._replace(content=generate(file, project))

    found = [node.file for node in payload.nodes if node.path == node.file.path]
    for entry in [*plan.directories, *found, *plan.generated]:
        for link in entry.links:
            target = posixpath.relpath(f"/{entry.path}", f"/{posixpath.dirname(link)}")
            is_common = link in COMMON_LINKS and target == f"{plan.target.arch}-linux/{link}"
            block = COMMON_BLOCK if is_common else entry.block
            yield Row(Kind.LINK, link, LINK_MODE, entry.install_types, target=target, block=block)

    # Last, so that a supplied version.info or set_env.sh wins.
    every_type = frozenset(InstallType)
    set_env = project.files("packaging", SET_ENV_SOURCE)[SET_ENV_SOURCE]
    yield Row(Kind.FILE, SET_ENV, EXECUTE, every_type, set_env)
    modes = {file.path: file.mode for file in plan.files}
    for name, mode, content in list_records(package, project):
        path = f"{plan.settings.info_folder}/{name}"
        if not plan.settings.is_script(path):
            mode = modes.get(path) or mode  # An entry that we stand in for keeps its mode.
        yield Row(Kind.FILE, path, mode, every_type, content, block=plan.settings.share_info_name)


def _row(kind: Kind, entry: PlannedEntry) -> Row:
    return Row(kind, entry.path, entry.mode or 0, entry.install_types, block=entry.block)


def _node_row(node: Node) -> Row:
    row = _row(node.kind, node.file)._replace(path=node.path)
    match node.kind:
        case Kind.FILE:
            return row._replace(content=node.source)
        case Kind.LINK:
            return row._replace(mode=LINK_MODE, target=node.target)
        case Kind.DIRECTORY:
            mode = node.file.subdir_mode or row.mode
            # A tree's mode may be meant for its files: let whoever may read a folder enter it.
            return row._replace(mode=mode if mode & 0o100 else mode | (mode & 0o444) >> 2)
