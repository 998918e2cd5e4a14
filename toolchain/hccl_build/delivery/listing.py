"""The installer's list: every path once, parents first, with nothing left to work out."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from hccl_build.delivery.package import INSTALLER_PARTS, Package
from hccl_build.delivery.payload import Node
from hccl_build.delivery.records import EXECUTE, READ, generate, list_records
from hccl_build.delivery.writers.members import Content
from hccl_build.diagnostics import UserError
from hccl_build.manifest.plan import InstallType, Kind, PlannedEntry, parents
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

UNDECLARED_DIRECTORY_MODE = 0o755
LINK_MODE = 0o777
SET_ENV = "set_env.sh"
SET_ENV_SOURCE = f"{INSTALLER_PARTS}/set_env.in"  # Written for the default prefix.
# CANN's packages keep these top-level links in this block, and remove them with its last owner.
COMMON_LINKS = ("bin", "conf", "devlib", "include", "lib64", "pkg_inc")
COMMON_BLOCK = "EngineeringCommon"


@dataclass(frozen=True, slots=True)
class ListedPath:
    kind: Kind
    path: str
    mode: int
    install_types: frozenset[InstallType]
    content: Content = field(default_factory=lambda: Content(b""))  # Of a file.
    target: str = ""  # Of a link, relative to its folder.
    block: str = ""  # Under which CANN's package database counts its owners.

    @property
    def is_generic_set_env(self) -> bool:
        return self.path == SET_ENV and not self.block


def list_paths(package: Package, project: Project) -> list[ListedPath]:
    declared = list(_declared(package, project))
    # Of a path's declarations, the first gives the mode. It is installed whenever one of them, or
    # anything inside it, is.
    listing = {each.path: each for each in reversed(declared)}
    for each in declared:
        for path in [each.path, *parents(each.path)]:
            held = listing.get(path) or ListedPath(
                Kind.DIRECTORY, path, UNDECLARED_DIRECTORY_MODE, frozenset()
            )
            if path != each.path and held.kind is not Kind.DIRECTORY:  # Only a wheel gets this far.
                message = f'"{each.path}" is inside the {held.kind} "{path}"'
                raise UserError(finding("not-a-directory", None, message, "move one of them"))
            if not each.install_types <= held.install_types:
                listing[path] = replace(held, install_types=held.install_types | each.install_types)
    return sorted(listing.values(), key=lambda each: each.path.split("/"))


def _declared(package: Package, project: Project) -> Iterator[ListedPath]:
    plan, payload = package.plan, package.payload
    for directory in plan.directories:
        yield _listed(Kind.DIRECTORY, directory)
    yield from map(_listed_node, payload.nodes)
    for file in plan.generated:
        if not plan.settings.is_script(file.path):
            yield replace(_listed(Kind.FILE, file), content=Content(generate(file, project)))

    found = [node.file for node in payload.nodes if node.path == node.file.path]
    for entry in [*plan.directories, *found, *plan.generated]:
        for link in entry.links:
            target = posixpath.relpath(f"/{entry.path}", f"/{posixpath.dirname(link)}")
            is_common = link in COMMON_LINKS and target == f"{plan.target.arch}-linux/{link}"
            block = COMMON_BLOCK if is_common else entry.block
            yield ListedPath(
                Kind.LINK, link, LINK_MODE, entry.install_types, target=target, block=block
            )

    for node in (node for wheel in package.wheels for node in wheel.nodes):
        mode = EXECUTE if node.source.stat().st_mode & 0o111 else READ
        yield replace(_listed_node(node), mode=mode)

    # Last, so that a supplied version.info or set_env.sh wins.
    every_type = frozenset(InstallType)
    set_env = project.files("packaging", SET_ENV_SOURCE)[SET_ENV_SOURCE]
    yield ListedPath(Kind.FILE, SET_ENV, EXECUTE, every_type, Content(set_env))
    modes = {file.path: file.mode for file in plan.files}
    for record in list_records(package, project):
        path, mode = f"{plan.settings.info_folder}/{record.name}", record.mode
        if not plan.settings.is_script(path):
            mode = modes.get(path) or mode  # An entry that we stand in for keeps its mode.
        block = plan.settings.share_info_name
        yield ListedPath(Kind.FILE, path, mode, every_type, Content(record.content), block=block)


def _listed(kind: Kind, entry: PlannedEntry) -> ListedPath:
    return ListedPath(kind, entry.path, entry.mode or 0, entry.install_types, block=entry.block)


def _listed_node(node: Node) -> ListedPath:
    file, mode = node.file, node.file.mode or 0
    listed = partial(
        ListedPath, node.kind, node.path, install_types=file.install_types, block=file.block
    )
    match node.kind:
        case Kind.FILE:
            return listed(mode, content=Content(node.source))
        case Kind.LINK:
            return listed(LINK_MODE, target=node.target)
        case Kind.DIRECTORY:
            mode = file.subdir_mode or mode
            # A tree's mode may be meant for its files: let whoever may read a folder enter it.
            return listed(mode if mode & 0o100 else mode | (mode & 0o444) >> 2)
