"""The enums that HCCL and its algorithm checker both have, with their members paired by name."""

from collections.abc import Mapping
from typing import Annotated, TypeAlias

from msgspec import Meta
from msgspec.structs import asdict, replace

from hccl_build.catalog.hardware import read_hardware
from hccl_build.catalog.names import fold
from hccl_build.catalog.schema import FORMAT, Identifier
from hccl_build.catalog.tables import Tables
from hccl_build.project import Project
from hccl_build.toml_tables import Faults, Table, TableError, convert

ENUMS_FILE = "enums/hccl.toml"

Number: TypeAlias = Annotated[int, Meta(ge=0, le=255)]
Prefix: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Z_]*\Z")]


class Member(Table, frozen=True):
    checker: Number | None = None
    hccl: Number | None = None
    one_way: bool = False
    catalog: tuple[str, ...] = ()


class Enum(Table, frozen=True):
    checker_type: Identifier
    hccl_type: Identifier
    members: dict[Identifier, Member]
    hccl_prefix: Prefix = ""
    optional_prefix: Prefix = ""
    scoped: bool = False  # The checker's is an `enum class` of one byte.

    def checker_numbers(self) -> dict[str, int]:
        return {name: m.checker for name, m in self.members.items() if m.checker is not None}

    def hccl_numbers(self) -> dict[str, int]:
        return {name: m.hccl for name, m in self.members.items() if m.hccl is not None}

    def to_checker(self) -> list[str]:
        """The members that convert from HCCL's enum to the checker's."""
        return [name for name, m in self.members.items() if None not in (m.checker, m.hccl)]

    def to_hccl(self) -> list[str]:
        return [name for name in self.to_checker() if not self.members[name].one_way]

    def short(self, name: str) -> str:
        """A member's name as users may write it, with neither prefix."""
        return (
            name.strip().upper().removeprefix(self.hccl_prefix).removeprefix(self.optional_prefix)
        )


class _EnumsFile(Table, frozen=True):
    operator: Enum
    reduction: Enum
    dtype: Enum
    device_type: Enum


def load_enums(project: Project) -> dict[str, Enum]:
    file = project.files("kernels", ENUMS_FILE)[ENUMS_FILE]
    faults = Faults()
    hardware = read_hardware(Tables(project, faults), faults)
    with faults.within(file):
        enums: dict[str, Enum] = asdict(convert(faults.read_toml(file, FORMAT), _EnumsFile))
        codes = {dtype.name: dtype.code for dtype in hardware.all_dtypes}
        device_types = {soc.name: soc.device_type for soc in hardware.all_socs}
        enums["dtype"] = _numbered(enums["dtype"], codes)
        enums["device_type"] = _numbered(enums["device_type"], device_types)
        for kind, enum in enums.items():
            with faults.within(file, (kind,)):
                _check_distinct(enum.checker_type, enum.checker_numbers())
                _check_distinct(enum.hccl_type, enum.hccl_numbers())
    faults.raise_any()
    return enums


def _numbered(enum: Enum, numbers: Mapping[str, int]) -> Enum:
    """Gives a member that has no number of HCCL's that of the thing which it selects."""
    by_folded = {fold(name): number for name, number in numbers.items()}
    members = {
        name: replace(member, hccl=by_folded.get(fold(member.catalog[0])))
        for name, member in enum.members.items()
        if member.hccl is None and member.catalog
    }
    return replace(enum, members=enum.members | members)


def _check_distinct(type_name: str, numbers: Mapping[str, int]) -> None:
    owners: dict[int, str] = {}
    for name, number in numbers.items():
        if (owner := owners.setdefault(number, name)) != name:
            message = f"{owner} and {name} are both {number} in {type_name}"
            raise TableError("duplicate-name", message, "give each a number of its own")
