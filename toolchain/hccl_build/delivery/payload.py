"""What each <file> of a plan is on disk: one file, a tree, several matches or nothing."""

import glob
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from hccl_build.delivery.supplies import Supplies, files_under, from_disk, to_disk
from hccl_build.manifest.conflicts import Claim, presumed_claims
from hccl_build.manifest.document import MAX_ENTRIES, too_large
from hccl_build.manifest.plan import CopyType, InstallType, Kind, Plan, PlannedFile, parents

WHEEL_SUFFIX = ".whl"
WHEEL_MODE = 0o440
# Of the scripts of a product's own installer, those that do more than drive CANN's common one.
HOOK = re.compile(r"(?!run_)((.*_)?install|.*_custom_.*)\.sh")


@dataclass(frozen=True, slots=True)
class Node:
    """Something on disk, and where it is installed."""

    kind: Kind
    path: str
    source: Path
    file: PlannedFile

    @property
    def target(self) -> str:
        """Of a link."""
        return from_disk(str(self.source.readlink()))


@dataclass(frozen=True, slots=True)
class Provision:
    file: PlannedFile  # A wildcard only if nothing matched it.
    place: Path | None  # None if no folder was given to look in.
    nodes: tuple[Node, ...] = ()  # What is there: the entry itself, then any contents.


@dataclass(frozen=True)
class Payload:
    plan: Plan
    provisions: tuple[Provision, ...]
    # Of the staged files that no entry lists: those that ship all the same, and the others.
    unlisted_wheels: tuple[Node, ...] = ()
    dropped: tuple[str, ...] = ()

    @cached_property
    def nodes(self) -> list[Node]:
        """What is shipped. Something in a tree yields to an entry of its own."""
        plan = self.plan
        roots = [p.nodes[0] for p in self.provisions if p.nodes and not plan.generates(p.file)]
        seen = {(node.path, node.source) for node in roots}
        links = {link for entry in plan.entries for link in entry.links}
        generated = {file.path for file in plan.generated}
        contents = []
        for node in (node for provision in self.provisions for node in provision.nodes[1:]):
            made = node.path in (links if node.kind is Kind.LINK else generated)
            if not made and (node.path, node.source) not in seen:
                seen.add((node.path, node.source))
                contents.append(node)
        listed = [node for node in roots + contents if not plan.settings.is_script(node.path)]
        return [*listed, *self.unlisted_wheels]

    @property
    def wheel_archives(self) -> list[Node]:
        files = (node for node in self.nodes if node.kind is Kind.FILE)
        return [node for node in files if node.path.endswith(WHEEL_SUFFIX)]

    @property
    def scripts(self) -> list[Node]:
        """The product's own installer. It does not ship, but the package's records name it."""
        found = (node for provision in self.provisions for node in provision.nodes)
        return [node for node in found if self.plan.settings.is_script(node.path)]

    @property
    def hooks(self) -> list[str]:
        """The scripts that CANN's installer would run for this product, and ours does not."""
        names = {posixpath.basename(node.path) for node in self.scripts}
        return sorted(filter(HOOK.fullmatch, names), key=lambda name: ("custom" not in name, name))

    @property
    def absent(self) -> list[Provision]:
        """Those that neither the inputs nor the package's own records provide."""
        return [each for each in self.provisions if not each.nodes and not self.is_ours(each.file)]

    def is_ours(self, file: PlannedFile) -> bool:
        """Whether packaging can make this itself."""
        settings = self.plan.settings
        is_version = file.path == f"{settings.info_folder}/version.info"
        return is_version or settings.is_script(file.path) or self.plan.generates(file)

    def claims(self) -> Iterator[Claim]:
        yield from (Claim(node.kind, node.path, node.file) for node in self.nodes)
        yield from presumed_claims(self.plan, (each.file for each in self.absent))


def find_payload(plan: Plan, supplies: Supplies, built: Mapping[str, Path]) -> Payload:
    """`built` maps names to what the build provides. Those win, and need not exist yet."""
    provisions = []
    room = MAX_ENTRIES
    for file in (match for entry in plan.files for match in _matches(entry, supplies)):
        if place := built.get(file.source_name):
            nodes: tuple[Node, ...] = (Node(Kind.FILE, file.path, place, file),)
        else:
            place = supplies.place_of(file)
            nodes = tuple(islice(_nodes(file, place, supplies), room + 1)) if place else ()
        room -= max(len(nodes), 1)
        if room < 0:
            raise too_large(file.origin, f"{MAX_ENTRIES:,} entries")
        provisions.append(Provision(file, place, nodes))
    if not supplies.staged or supplies.installed or not plan.complete:
        return Payload(plan, tuple(provisions))

    used = {node.source for provision in provisions for node in provision.nodes}
    used.update(filter(None, (supplies.place_of(f) for f in plan.files if f.source_name in built)))
    wheels, dropped = [], []
    for name, path in _unlisted_files(plan, supplies.staged, used):
        # With copy_all, CANN ships the whole staging tree, and products rely on that for wheels.
        if plan.settings.copy_all and name.endswith(WHEEL_SUFFIX) and path.is_file():
            wheels.append(_unlisted_wheel(plan, name, path))
        else:
            dropped.append(name)
    return Payload(plan, tuple(provisions), tuple(wheels), tuple(dropped))


def with_built_matches(plan: Plan, supplies: Supplies, block: str, built: Collection[str]) -> Plan:
    """Writes out the wildcards of `block`, which stand for the build's objects too."""
    files = [
        match
        for file in plan.files
        for match in (_matches(file, supplies, built) if file.block == block else [file])
    ]
    return replace(plan, files=tuple(files))


def _unlisted_files(plan: Plan, staged: Path, used: set[Path]) -> Iterator[tuple[str, Path]]:
    # CANN's packager leaves these in a staging tree.
    made = {link for entry in plan.entries for link in entry.links}
    made |= {posixpath.join(file.written["dst_path"], file.name) for file in plan.generated}
    made |= {f"{plan.settings.info_folder}/{name}" for name in ("RECORD", "version.info")}
    for path in files_under(staged):
        if path not in used:
            name = from_disk(str(path.relative_to(staged)))
            if name not in made and not plan.settings.is_script(name):
                yield name, path


def _unlisted_wheel(plan: Plan, staged_path: str, source: Path) -> Node:
    """It goes where CANN's installer would copy it, which may be through a link such as lib64."""
    targets = {link: entry.path for entry in plan.directories for link in entry.links}
    link = next((folder for folder in parents(staged_path) if folder in targets), None)
    path = targets[link] + staged_path.removeprefix(link) if link else staged_path
    folder, name = posixpath.split(staged_path)
    file = PlannedFile(
        path=path,
        mode=WHEEL_MODE,
        install_types=frozenset(InstallType),
        links=(),
        block=plan.settings.share_info_name,
        document=0,
        origin=plan.origin,
        written={"value": name, "dst_path": folder},
        source_name=name,
        copy_type=CopyType.DELIVERY,
        staged_folder=folder,
        optional=False,
        entity=False,
        configurable=False,
        wildcard=False,
        subdir_mode=None,
    )
    return Node(Kind.FILE, path, source, file)


def _matches(
    file: PlannedFile, supplies: Supplies, built: Collection[str] = ()
) -> list[PlannedFile]:
    if not file.wildcard:
        return [file]
    folder = supplies.folder_of(file)
    # Unlike Path.glob, this leaves hidden files out, as CANN does.
    found = glob.glob(to_disk(file.source_name), root_dir=folder) if folder else []  # noqa: PTH207
    if file.copy_type is CopyType.DELIVERY:
        found += [name for name in supplies.delivered if not name.startswith(".")]
    names = file.matching([*built, *map(from_disk, found)])
    return [
        replace(
            file,
            path=posixpath.join(file.folder, file.written.get("rename") or name),
            source_name=name,
            wildcard=False,
            written={**file.written, "value": name},
        )
        for name in sorted(names)
    ] or [file]


def _nodes(file: PlannedFile, place: Path, supplies: Supplies) -> Iterator[Node]:
    """In the order of CANN's file list: a folder's folders, its files, then what is deeper."""
    follow = "dereference" in file.written
    if not place.exists():
        return
    root = Node(_kind(place, follow=follow or not place.is_dir()), file.path, place, file)
    yield root
    pending = [root]
    while pending:
        folder = pending.pop()
        # `check_inputs` reports a link that leads out. What lies behind it is never read.
        leads_out = folder.source.is_symlink() and not supplies.holds(file, folder.source)
        if folder.kind is Kind.DIRECTORY and not leads_out:
            inside = [
                Node(
                    _kind(each, follow=follow), f"{folder.path}/{from_disk(each.name)}", each, file
                )
                for each in sorted(folder.source.iterdir(), key=_folders_first)
            ]
            yield from inside
            pending += reversed(inside)


def _kind(path: Path, *, follow: bool) -> Kind:
    if path.is_symlink() and not (follow and path.exists()):
        return Kind.LINK
    return Kind.DIRECTORY if path.is_dir() else Kind.FILE


def _folders_first(path: Path) -> tuple[bool, bytes]:
    return not path.is_dir(), os.fsencode(path.name)
