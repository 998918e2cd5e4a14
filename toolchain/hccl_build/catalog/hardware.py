"""The chips and element types that families refer to."""

import re
from collections.abc import Sequence

from msgspec import Struct

from hccl_build.catalog.model import Architecture, Dtype, Soc
from hccl_build.catalog.names import Names, fold_soc
from hccl_build.catalog.schema import ArchitectureTable, DtypeTable, SocTable
from hccl_build.catalog.tables import Declared, Tables
from hccl_build.catalog.vocabulary import Generation, vocabulary
from hccl_build.toml_tables import Faults, TableError


class Hardware(Struct, frozen=True):
    dtypes: Names[Dtype]
    socs: Names[Soc]
    all_dtypes: tuple[Dtype, ...]
    all_socs: tuple[Soc, ...]
    misleading_aliases: dict[str, str]


def read_hardware(tables: Tables, faults: Faults) -> Hardware:
    dtypes = Names[Dtype]("dtype")
    all_dtypes = []
    for dtype in tables.section("dtype", DtypeTable):
        with faults.within(*dtype.place):
            all_dtypes.append(_dtype(dtype))
            dtypes.add(dtype.name, all_dtypes[-1])
            dtypes.hint(dtype.table.ctype, dtype.name)
    faults.raise_any()

    architectures = Names[Architecture]("architecture")
    for architecture in tables.section("architecture", ArchitectureTable):
        with faults.within(*architecture.place):
            architectures.add(architecture.name, _architecture(architecture, dtypes))
    faults.raise_any()

    socs = Names[Soc]("SoC", key=fold_soc)
    all_socs = []
    parents_first = sorted(tables.section("soc", SocTable), key=lambda s: bool(s.table.variant_of))
    for declared in parents_first:
        with faults.within(*declared.place):
            soc = _soc(declared, architectures, socs)
            all_socs.append(soc)
            for name in (soc.name, *soc.aliases):
                socs.add(name, soc)
    faults.raise_any()
    misleading = _misleading_aliases(all_socs)
    for alias, explanation in misleading.items():
        socs.refuse(alias, explanation)  # A wrong guess would ship another chip's code.

    for section, names in (("dtype_set", dtypes), ("soc_set", socs)):
        for members in tables.section(section, list[str]):
            with faults.within(*members.place):
                names.add_set(members.name, members.table)
    faults.raise_any()
    return Hardware(dtypes, socs, tuple(all_dtypes), tuple(all_socs), misleading)


def _misleading_aliases(socs: Sequence[Soc]) -> dict[str, str]:
    """An explanation for each alias that is also how the names of other chips begin."""
    traps = {}
    for soc in socs:
        for alias in soc.aliases:
            alike = [other for other in socs if other.name.startswith(alias)]
            if others := [o.name for o in alike if o.architecture != soc.architecture]:
                traps[fold_soc(alias)] = (
                    f"Ascend{alias} is the {soc.variant_of or soc.name} ({soc.architecture.name}), "
                    f"not one of {', '.join(others)}"
                )
    return traps


def _dtype(declared: Declared[DtypeTable]) -> Dtype:
    table = declared.table
    return Dtype(
        name=declared.name,
        ctype=table.ctype,
        code=table.code,
        bytes=table.bytes,
        enumerator=table.enumerator or re.sub(r"[^A-Z0-9]", "_", declared.name.upper()),
    )


def _architecture(declared: Declared[ArchitectureTable], dtypes: Names[Dtype]) -> Architecture:
    table = declared.table
    return Architecture(
        name=declared.name,
        cce_aicore=table.cce_aicore,
        npu_arch=table.npu_arch,
        buffer_bytes=table.buffer_bytes,
        usable_bytes=table.buffer_bytes - table.reserved_bytes,
        emulated={dtypes.one(name).name: method for name, method in table.emulated.items()},
        cann_flags=tuple(flag.strip() for flag in table.cann_flags),
    )


def _soc(declared: Declared[SocTable], architectures: Names[Architecture], socs: Names[Soc]) -> Soc:
    table = declared.table
    parent = socs.one(table.variant_of) if table.variant_of else None
    architecture = table.architecture or (parent and parent.architecture.name)
    cores = table.cores or (parent and parent.cores)
    if not architecture or not cores:
        raise TableError(
            "bad-key", "it lacks an architecture or cores", "give both, or give variant_of"
        )
    own_architecture = architectures.one(architecture)
    device_type = table.device_type or (parent.device_type if parent else 0)
    generation = _generation(own_architecture, device_type)
    return Soc(
        name=declared.name,
        aliases=tuple(table.aliases),
        architecture=own_architecture,
        cores=cores,
        device_type=generation.device_type if generation else device_type,
        generation=generation,
        variant_of=parent.name if parent else None,
    )


def _generation(architecture: Architecture, device_type: int) -> Generation | None:
    known = vocabulary().generations.values()
    if device_type:
        return next((each for each in known if each.device_type == device_type), None)
    return next((each for each in known if each.npu_arch == architecture.npu_arch), None)
