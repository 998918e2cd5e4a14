"""What a manifest installs, with every variable and inherited attribute resolved."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from hccl_build.diagnostics import Diagnostic, Location


class Arch(StrEnum):
    X86_64 = "x86_64"
    AARCH64 = "aarch64"


class InstallType(StrEnum):
    """A selection that the installer offers. The manifest's `all` stands for every one."""

    RUN = "run"
    DEVEL = "devel"
    DOCKER = "docker"


class CopyType(StrEnum):
    SOURCE = "source"
    DELIVERY = "delivery"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    path: PurePosixPath  # Relative, so that one plan serves any prefix.
    mode: int
    install_types: frozenset[InstallType]
    links: tuple[PurePosixPath, ...]  # They point at this entry, and come and go with it.
    block: str
    origin: Location


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedDirectory(Entry):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedFile(Entry):
    copy_type: CopyType
    source_folder: PurePosixPath
    staged_folder: PurePosixPath
    optional: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """Entries are in the manifest's order. Only a plan without errors may be packaged."""

    product: str
    name: str
    version: str
    arch: Arch
    blocks: tuple[str, ...]
    directories: tuple[PlannedDirectory, ...]
    files: tuple[PlannedFile, ...]
    diagnostics: tuple[Diagnostic, ...]
    complete: bool  # False if a fault hid where some entry goes.
