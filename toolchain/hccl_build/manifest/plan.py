"""What a manifest installs, with every variable and inherited attribute resolved."""

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from hccl_build.diagnostics import Diagnostic, Location


class Arch(StrEnum):
    X86_64 = "x86_64"
    AARCH64 = "aarch64"

    @property
    def short_name(self) -> str:
        """As Debian and OCI images call it."""
        return "amd64" if self is Arch.X86_64 else "arm64"


class InstallType(StrEnum):
    """A selection that the installer offers. The manifest's `all` stands for every one."""

    RUN = "run"
    DEVEL = "devel"
    DOCKER = "docker"


class CopyType(StrEnum):
    SOURCE = "source"
    DELIVERY = "delivery"


class Kind(StrEnum):
    DIRECTORY = "directory"
    FILE = "file"
    LINK = "link"


class TargetRequest(Struct, frozen=True):
    """A `Target`, as far as the user has given it."""

    arch: Arch | None = None
    version: str | None = None
    timestamp: str | None = None


class Target(Struct, frozen=True):
    """What a manifest is resolved for."""

    arch: Arch
    version: str
    timestamp: str | None = None  # As YYYYMMDD_HHMMSSmmm.


class ProductSettings(Struct, frozen=True):
    """A product's <package_info>, named as in the XML."""

    func_name: str
    share_info_name: str
    product_name: str = "cann"
    chip_name: str = ""
    chip_plat: str = ""
    deploy_type: str = ""
    copy_all: bool = False
    expand_asterisk: bool = False
    parallel: bool = False
    use_move: bool = False

    @property
    def info_folder(self) -> str:
        return f"share/info/{self.share_info_name}"

    def is_script(self, path: str) -> bool:
        """Whether `path` is part of the product's own installer, whose place ours takes.

        Some products keep theirs in a folder whose name is not `share_info_name`.
        """
        return path.startswith("share/info/") and path.split("/")[3:4] == ["script"]


class PlannedEntry(Struct, frozen=True, kw_only=True):
    path: str  # Normalised and relative, so that one plan serves any prefix.
    mode: int | None  # None only in a plan with errors.
    install_types: frozenset[InstallType]
    links: tuple[str, ...]  # They point at this entry, and come and go with it.
    block: str
    document: int  # 0 for the manifest itself, then its blocks in order.
    origin: Location
    written: Mapping[str, str]  # Its attributes as text, which CANN's file list repeats.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class PlannedFile(PlannedEntry, frozen=True, kw_only=True):
    """A <file>. Only the inputs tell whether it is one file, a directory or several matches."""

    source_name: str  # Before any `rename`.
    copy_type: CopyType
    staged_folder: str
    optional: bool
    entity: bool
    configurable: bool
    wildcard: bool
    subdir_mode: int | None

    @property
    def source_folder(self) -> str:
        return self.written.get("src_path", "").rstrip("/")

    def matching(self, names: Iterable[str]) -> set[str]:
        """Of a wildcard: those of `names` that it stands for."""
        excluded = self.written.get("exclude", "").split(";")
        return {name for name in names if fnmatchcase(name, self.source_name)} - set(excluded)


class GeneratedFile(PlannedEntry, frozen=True, kw_only=True):
    is_header: bool
    definitions: Mapping[str, str]  # A header's macros, or else keys and values.


class Plan(Struct, frozen=True, kw_only=True, dict=True):
    """Entries are in the manifest's order. Only a plan without errors may be packaged."""

    settings: ProductSettings
    target: Target
    origin: Location
    blocks: Mapping[str, Location]
    documents: tuple[Path, ...]
    directories: tuple[PlannedEntry, ...]
    files: tuple[PlannedFile, ...]
    generated: tuple[GeneratedFile, ...]
    diagnostics: tuple[Diagnostic, ...]  # Of single elements. `checks` compares entries.
    complete: bool  # False if a fault kept some entry out.

    @property
    def entries(self) -> tuple[PlannedEntry, ...]:
        return (*self.directories, *self.files, *self.generated)

    def generates(self, file: PlannedFile) -> bool:
        """Whether a <file> lists what a <generate_info> stages, so that both are one file."""
        return (file.path, file.staged_folder.rstrip("/")) in self._generated_places

    @cached_property
    def _generated_places(self) -> set[tuple[str, str]]:
        return {(file.path, file.written["dst_path"].rstrip("/")) for file in self.generated}


def parents(path: str) -> Iterator[str]:
    """The folders that lead to `path`, the nearest first."""
    while path := path.rpartition("/")[0]:
        yield path


def spell_types(install_types: frozenset[InstallType]) -> str:
    if len(install_types) == len(InstallType):
        return "all"
    return ";".join(kind for kind in InstallType if kind in install_types)
