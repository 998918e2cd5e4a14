"""Checks that a job made what it should have, whatever its exit status says."""

from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

from hccl_build.compile.job import ExpectedOutput

ASCEND_MACHINE = 0x1029
ENTRY_PREFIX = "hccl_cpu_entry_"
"""Of the symbols under which a CPU object exports the way to launch each kernel."""


def flaw_of(output: Path, expected: ExpectedOutput | None) -> str | None:
    """What is wrong with the output, as the end of a sentence about it."""
    if not output.is_file():
        return "was not written"
    if expected is None:
        return None
    try:
        with output.open("rb") as stream:
            elf = ELFFile(stream)
            machine, is_relocatable = elf["e_machine"], elf["e_type"] == "ET_REL"
            symbols = exported_symbols(elf, "SHT_SYMTAB" if expected.for_device else "SHT_DYNSYM")
    except (ELFError, ValueError, OverflowError, OSError):
        return "is not a whole ELF file"
    if expected.for_device and machine != ASCEND_MACHINE:
        return f"is for the machine {machine}, not for an Ascend core ({ASCEND_MACHINE:#x})"
    if not expected.for_device and machine == ASCEND_MACHINE:
        return "is for an Ascend core, not for this machine"
    if expected.linked and is_relocatable:
        return "is relocatable, and the device's loader applies no relocations"
    functions = {name for name, s in symbols.items() if s["st_info"]["type"] == "STT_FUNC"}
    missing = [name for name in expected.symbols if name not in functions]
    for name in expected.kernels:
        mangled = f"{len(name)}{name}"
        is_defined = name in functions or any(f[:2] == "_Z" and mangled in f for f in functions)
        if not (is_defined if expected.for_device else ENTRY_PREFIX + name in symbols):
            missing.append(name)
    if missing:
        more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        return f"lacks the entry {missing[0]}{more}"
    return None


def exported_symbols(elf: ELFFile, table_type: str) -> dict[str, Symbol]:
    return {
        symbol.name: symbol
        for table in elf.iter_sections(table_type)
        if isinstance(table, SymbolTableSection)
        for symbol in table.iter_symbols()
        if symbol["st_info"]["bind"] == "STB_GLOBAL"
        and symbol["st_other"]["visibility"] in ("STV_DEFAULT", "STV_PROTECTED")
        and symbol["st_shndx"] != "SHN_UNDEF"
    }
