"""A package as the formats without an installer have it, split as distributions split theirs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from hccl_build.delivery.elf import read_binary
from hccl_build.delivery.listing import ListedPath
from hccl_build.delivery.package import DEFAULT_PREFIX, Package
from hccl_build.delivery.records import render
from hccl_build.delivery.writers.members import Content, File, Folder, Link, Member
from hccl_build.diagnostics import UserError
from hccl_build.manifest.plan import InstallType, Kind, parents
from hccl_build.manifest.rules import finding
from hccl_build.project import Project

PRERELEASE = re.compile(r"-(?=[a-z])|\.(?=alpha|beta|rc)")
# CANN's packages are named after their folder in share/info, but for this one.
CANN_NAMES = {"runtime": "npu-runtime"}
# The libraries that a distribution provides, with Debian's package for each. Others come from
# CANN's packages, which `version.info` names, or from the driver, which is no deb or rpm.
SYSTEM_LIBRARIES = {
    **dict.fromkeys(["libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1"], "libc6"),
    **dict.fromkeys(["libpthread.so.0", "libutil.so.1", "libresolv.so.2"], "libc6"),
    "libatomic.so.1": "libatomic1",
    "libgcc_s.so.1": "libgcc-s1",
    "libgomp.so.1": "libgomp1",
    "libstdc++.so.6": "libstdc++6",
    "libz.so.1": "zlib1g",
}


@dataclass(frozen=True, slots=True)
class Dependency:
    name: str
    operator: str = ""  # "=", ">=" or "<".
    version: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Component:
    name: str
    version: str
    members: Sequence[Member]
    runtime: str | None = None  # Of a development package, the name of the one that it adds to.
    configurable: Sequence[PurePosixPath] = ()  # Files whose edits the package manager keeps.
    provides: Sequence[str] = ()
    depends: Sequence[Dependency] = ()
    recommends: Sequence[str] = ()
    replaces: Sequence[str] = ()  # Packages whose files it may take over.
    is_shared: bool = False  # Whether it holds only files that several products have.
    # Files that other products hold too, each with the copy that only this one has.
    shared_copies: Sequence[tuple[PurePosixPath, PurePosixPath]] = ()


def components(package: Package, listing: Sequence[ListedPath], suffix: str) -> list[Component]:
    """What programs need, and what builds need if that is more. `suffix` names the latter."""
    name, version = native_name(package.full_name), native_version(package.plan.target.version)

    def component(own_name: str, members: Sequence[Member]) -> Component:
        files = configurable_files(members, package)
        return Component(name=own_name, version=version, members=members, configurable=files)

    depends = []
    for requirement in package.requirements:
        needed = native_name(CANN_NAMES.get(requirement.name, requirement.name))
        depends += [Dependency(needed, *bound) for bound in requirement.bounds() or [("", "")]]
    run = component(name, system_members(listing, package, InstallType.RUN))
    run = replace(run, provides=sorted({native_name(package.name)} - {name}), depends=depends)
    devel = system_members(listing, package, InstallType.DEVEL, without=[InstallType.RUN])
    return [run, replace(component(name + suffix, devel), runtime=name)] if devel else [run]


def configurable_files(members: Iterable[Member], package: Package) -> list[PurePosixPath]:
    paths = {package.root / node.path for node in package.payload.nodes if node.file.configurable}
    return [each.path for each in members if isinstance(each, File) and each.path in paths]


def system_members(
    listing: Sequence[ListedPath],
    package: Package,
    install_type: InstallType,
    *,
    without: Collection[InstallType] = (),
) -> list[Member]:
    """What root's install leaves: the entries of one type that have none of `without`."""
    settings = package.plan.settings
    file_list = f"{settings.info_folder}/script/filelist.csv"
    chosen = {
        each.path
        for each in listing
        if install_type in each.install_types
        and each.install_types.isdisjoint(without)
        # The rest of that folder is the uninstaller, which would find no record.
        and (each.path == file_list or not settings.is_script(each.path))
    }
    if not chosen:
        return []
    chosen |= {parent for path in chosen for parent in parents(path)}
    return with_folders(system_member(each, package) for each in listing if each.path in chosen)


def system_member(listed: ListedPath, package: Package) -> Member:
    path, content = package.root / listed.path, listed.content
    # CANN's rule for --install-for-all: others may do what the group may, except write.
    mode = listed.mode & 0o770 | listed.mode >> 3 & 0o5
    if listed.is_generic_set_env:
        default, chosen = f"'{DEFAULT_PREFIX}/cann'", f"'/{package.root}'"
        return File(path, Content(content.read().replace(default.encode(), chosen.encode())))
    match listed.kind:
        case Kind.DIRECTORY:
            return Folder(path, mode)
        case Kind.LINK:
            return Link(path, listed.target)
        case Kind.FILE:
            # Python trusts its bytecode while a module's date and size stay the same.
            age = int(content.sha256[:4], 16) if path.suffix == ".py" else 0
            return File(path, content, mode, age)


def with_folders(members: Iterable[Member]) -> list[Member]:
    """Sorted, with the folders that they lack."""
    by_path = {member.path: member for member in members}
    lacking = {folder for path in by_path for folder in path.parents[:-1]} - by_path.keys()
    return sorted([*by_path.values(), *map(Folder, lacking)], key=lambda member: member.path.parts)


def copyright_file(
    folder: PurePosixPath, component: Component, package: Package, project: Project, year: int
) -> File:
    text = render(project, "copyright", package=package, component=component, year=year)
    return File(folder / "share/doc" / component.name / "copyright", Content(text))


def shared_files(listing: Sequence[ListedPath], package: Package) -> list[ListedPath]:
    """Those that other products hold too. Folders and links to them can have many owners."""
    folders = {each.path for each in listing if each.kind is Kind.DIRECTORY}

    def is_folder(each: ListedPath) -> bool:
        reached = posixpath.join(posixpath.dirname(each.path), each.target)
        return each.path in folders or (
            each.kind is Kind.LINK and posixpath.normpath(reached) in folders
        )

    return [
        each
        for each in listing
        if each.is_generic_set_env or (each.block in package.shared_blocks and not is_folder(each))
    ]


def system_libraries(component: Component, package: Package) -> Mapping[str, Collection[str]]:
    """Those that its host programs and libraries need, with the symbol versions asked of each."""
    needed: dict[str, set[str]] = defaultdict(set)
    for member in component.members:
        source = member.content.source if isinstance(member, File) else None
        if isinstance(source, Path) and "device" not in member.path.parts:
            binary = read_binary(source)
            if binary and binary.machine == package.plan.target.arch:
                for name in binary.needed.keys() & SYSTEM_LIBRARIES.keys():
                    needed[name].update(binary.needed[name])
    return {name: sorted(needed[name]) for name in sorted(needed)}


def native_name(name: str) -> str:
    return re.sub("[^a-z0-9.+]", "-", name.lower())


def native_version(version: str) -> str:
    """Spelled so that dpkg and rpm accept it, and put a pre-release before its release."""
    if not version[0].isdigit():
        message = f'the version "{version}" does not start with a digit, as deb and rpm need'
        raise UserError(finding("bad-version", None, message, "give another --package-version"))
    return ".".join(re.findall("[a-z0-9+~]+", PRERELEASE.sub("~", version.lower())))
