"""Checks that a job made what it should have, whatever its exit status says."""

from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

from hccl_build.compile.job import Promise

ASCEND_MACHINE = 0x1029


def broken_promise(output: Path, promise: Promise | None) -> str | None:
    """What is wrong with the output, as the end of a sentence about it."""
    if not output.is_file():
        return "was not written"
    if promise is None:
        return None
    try:
        with output.open("rb") as stream:
            elf = ELFFile(stream)
            machine = elf["e_machine"]
            exported = _exported_functions(
                elf, "SHT_SYMTAB" if promise.for_device else "SHT_DYNSYM"
            )
    except (ELFError, ValueError, OverflowError, OSError):
        return "is not a whole ELF file"
    if promise.for_device and machine != ASCEND_MACHINE:
        return f"is for the machine {machine}, not for an Ascend core ({ASCEND_MACHINE:#x})"
    if not promise.for_device and machine == ASCEND_MACHINE:
        return "is for an Ascend core, not for this machine"
    if missing := [symbol for symbol in promise.symbols if symbol not in exported]:
        more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        return f"lacks the entry {missing[0]}{more}"
    return None


def _exported_functions(elf: ELFFile, table_type: str) -> set[str]:
    return {
        symbol.name
        for table in elf.iter_sections(table_type)
        if isinstance(table, SymbolTableSection)
        for symbol in table.iter_symbols()
        if _is_exported_function(symbol)
    }


def _is_exported_function(symbol: Symbol) -> bool:
    return bool(
        symbol["st_info"]["type"] == "STT_FUNC"
        and symbol["st_info"]["bind"] == "STB_GLOBAL"
        and symbol["st_other"]["visibility"] in ("STV_DEFAULT", "STV_PROTECTED")
        and symbol["st_shndx"] != "SHN_UNDEF"
    )
