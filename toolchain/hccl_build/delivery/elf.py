"""What a supplied file says of itself, if it is a shared library."""

from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from hccl_build.manifest.plan import Arch

HOST_MACHINES = {"EM_X86_64": Arch.X86_64, "EM_AARCH64": Arch.AARCH64}


class Library(NamedTuple):
    machine: str  # An `Arch`, or else ELF's name for it.
    needed: tuple[str, ...]


def read_library(path: Path) -> Library | None:
    with path.open("rb") as file:
        try:
            elf = ELFFile(file)
        except ELFError:
            return None
        if elf.header.e_type != "ET_DYN":
            return None
        machine = elf.header.e_machine
        return Library(HOST_MACHINES.get(machine, str(machine)), _needed(elf))


def cpu_object_arch(path: Path) -> Arch | None:
    """Recognises objects for the CPU model, so that a supplied one cannot pass as device code."""
    library = read_library(path) if path.suffix == ".o" else None
    return library.machine if library and isinstance(library.machine, Arch) else None


def _needed(elf: ELFFile) -> tuple[str, ...]:
    try:
        return tuple(
            tag.needed  # type: ignore[attr-defined]
            for segment in elf.iter_segments()
            if isinstance(segment, DynamicSegment)
            for tag in segment.iter_tags("DT_NEEDED")
        )
    except Exception:  # pyelftools meets a damaged table with errors of any type.
        return ()
