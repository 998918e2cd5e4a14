"""Recognises objects for the CPU model, so that a supplied one cannot pass as device code."""

from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from hccl_build.manifest.plan import Arch

HOST_MACHINES = {"EM_X86_64": Arch.X86_64, "EM_AARCH64": Arch.AARCH64}


def cpu_object_arch(path: Path) -> Arch | None:
    """The architecture that can load `path`, if it is a shared library named like an object."""
    if path.suffix != ".o":
        return None
    with path.open("rb") as file:
        try:
            header = ELFFile(file).header
        except ELFError:
            return None
    return HOST_MACHINES.get(header.e_machine) if header.e_type == "ET_DYN" else None
