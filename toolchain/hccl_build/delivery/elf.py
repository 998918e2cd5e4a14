"""What a supplied program or shared library says of itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build.manifest.plan import Arch

if TYPE_CHECKING:
    from elftools.elf.elffile import ELFFile

MAGIC = b"\x7fELF"
EXECUTABLE, SHARED = 2, 3  # Of e_type.
HOST_MACHINES = {62: Arch.X86_64, 183: Arch.AARCH64}


@dataclass(frozen=True, slots=True)
class Binary:
    machine: str  # An `Arch`, or else ELF's number for it.
    needed: Mapping[str, tuple[str, ...]]  # Libraries, with the symbol versions asked of each.


def read_binary(path: Path) -> Binary | None:
    kind, machine = _identify(path)
    if kind not in (EXECUTABLE, SHARED):
        return None
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as file:
        try:
            needed = _needed(ELFFile(file))
        except Exception:  # pyelftools meets a damaged table with errors of any type.
            needed = {}
    return Binary(HOST_MACHINES.get(machine, f"machine {machine:#x}"), needed)


def cpu_object_arch(path: Path) -> Arch | None:
    """Recognises objects for the CPU model, so that a supplied one cannot pass as device code."""
    kind, machine = _identify(path) if path.suffix == ".o" and path.is_file() else (None, 0)
    return HOST_MACHINES.get(machine) if kind == SHARED else None


def _identify(path: Path) -> tuple[int | None, int]:
    """e_type and e_machine. Every CANN platform is little-endian."""
    with path.open("rb") as file:
        head = file.read(20)
    if len(head) < 20 or not head.startswith(MAGIC):
        return None, 0
    return int.from_bytes(head[16:18], "little"), int.from_bytes(head[18:], "little")


def _needed(elf: "ELFFile") -> dict[str, tuple[str, ...]]:
    from elftools.elf.dynamic import DynamicSegment
    from elftools.elf.gnuversions import GNUVerNeedSection

    versions = {
        library.name: tuple(version.name for version in asked)
        for section in elf.iter_sections("SHT_GNU_verneed")
        if isinstance(section, GNUVerNeedSection)
        for library, asked in section.iter_versions()
    }
    names = [
        tag.needed  # type: ignore[attr-defined]
        for segment in elf.iter_segments()
        if isinstance(segment, DynamicSegment)
        for tag in segment.iter_tags("DT_NEEDED")
    ]
    return {name: versions.get(name, ()) for name in names}
