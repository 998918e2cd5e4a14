"""From a project's `kernels/tiling/*.toml` to its structs."""

from collections.abc import Mapping
from pathlib import Path

from hccl_build.catalog.enums import Enum
from hccl_build.catalog.names import Names, fold
from hccl_build.project import Project
from hccl_build.tiling.encode import encode_field
from hccl_build.tiling.identifiers import check_identifier
from hccl_build.tiling.model import SCALARS, Field, Module, Scalar, Struct, lay_out
from hccl_build.tiling.schema import FORMAT, FieldTable, StructTable, TilingFile
from hccl_build.toml_tables import Faults, TableError, convert

BUILTIN_MODULE = "hccl"
MAX_STRUCT_BYTES = 64 << 10
MAX_DEPTH = 16
MAX_RELEASES = 16

_NEEDED = {"Mc2InitTiling", "Mc2CcTiling"}  # By Mc2CcTilingConfig and the reference library.


def load_tiling(project: Project, enums: Mapping[str, Enum]) -> list[Module]:
    """HCCL's file comes first and the others by name. A struct may nest those before it."""
    faults = Faults()
    reader = _StructReader(enums, faults)
    modules = []
    files = project.files("kernels", "tiling/*.toml").values()
    for file in sorted(files, key=lambda file: file.stem != BUILTIN_MODULE):
        with faults.within(file):
            modules.append(reader.module(file))
    faults.raise_any()
    return modules


class _StructReader:
    def __init__(self, enums: Mapping[str, Enum], faults: Faults) -> None:
        self._faults = faults
        self._enums = Names("enum", enums.items())
        self._types = Names[Scalar | Struct]("type")
        self._owners: dict[str, str] = {}  # What took each name that must be unique.
        self._struct_names: set[str] = set()
        self._faulty: set[str] = set()  # Structs that others may nest with no further complaint.
        for scalar in SCALARS:
            for name in dict.fromkeys((scalar.name, scalar.ctype)):
                self._types.add(name, scalar)
                self._owners[name] = "a built-in type"

    def module(self, file: Path) -> Module:
        if not file.stem.isascii() or not file.stem.replace("_", "").replace("-", "").isalnum():
            remedy = "rename it, with only letters, digits, - and _"
            raise TableError("bad-name", "the file's name cannot name a header", remedy)
        document = convert(self._faults.read_toml(file, FORMAT), TilingFile)
        if file.stem == BUILTIN_MODULE and (lacking := _NEEDED - document.struct.keys()):
            message = f"it replaces HCCL's own file, but lacks {' and '.join(sorted(lacking))}"
            raise TableError(
                "missing-value", message, "give a file of your own structs another name"
            )
        choices = Names("list of choices", document.choices.items())
        structs = []
        for name, table in document.struct.items():
            self._faulty.add(fold(name))
            with self._faults.within(file, ("struct", name)):
                if struct := self._struct(file, name, convert(table, StructTable), choices):
                    self._types.add(name, struct)
                    self._faulty.remove(fold(name))
                    structs.append(struct)
        return Module(
            name=file.stem, structs=tuple(structs), toolkit_header=document.toolkit_header
        )

    def _struct(
        self, file: Path, name: str, table: StructTable, choices: Names[tuple[str, ...]]
    ) -> Struct | None:
        """None if a field is faulty, which has then been reported."""
        check_identifier(name)
        self._struct_names.add(name)
        for taken in (name, f"{name}Fields")[: 1 + table.opaque]:
            self._claim(fold(taken), f'the name "{taken}"', f"struct.{name} in {file}")
        for alias in table.registered_as:
            self._claim(f"registered {alias}", f'"{alias}"', f"struct.{name} in {file}")

        fields: dict[str, Field] = {}
        for number, raw in enumerate(table.fields, 1):
            label = f"struct.{name}, field {raw.get('name', number)}"
            with self._faults.within(file, ("struct", name, "fields", number - 1), label):
                declared = convert(raw, FieldTable)
                if declared.name in fields or declared.name in self._struct_names:
                    message = "a struct or another field has this name"
                    raise TableError("duplicate-name", message, "rename it")
                if fold(declared.type) not in self._faulty - {fold(name)}:
                    fields[declared.name] = self._field(declared, choices)
        if len(fields) < len(table.fields):
            return None

        struct = Struct(
            name=name,
            module=file.stem,
            fields=lay_out(fields.values()),
            opaque=table.opaque,
            deprecated=table.deprecated,
            registered_as=table.registered_as,
        )
        _check_limits(struct)
        return struct

    def _claim(self, key: str, what: str, owner: str) -> None:
        if key in self._owners:
            raise TableError(
                "duplicate-name", f"{what} is already used by {self._owners[key]}", "rename it"
            )
        self._owners[key] = owner

    def _field(self, table: FieldTable, choices: Names[tuple[str, ...]]) -> Field:
        check_identifier(table.name)
        field = Field(
            name=table.name,
            type=self._type(table.type),
            count=table.count,
            default=table.default,
            ranges=table.ranges,
            enum=None if table.enum is None else self._enums.one(table.enum),
            choices=choices.one(table.choices) if isinstance(table.choices, str) else table.choices,
            reserved=table.reserved,
            reserved_in=table.reserved_in,
            absent_in=table.absent_in,
        )
        _check_keys(field, table)
        if field.size > MAX_STRUCT_BYTES:
            raise TableError("too-large", "it is larger than 64 KiB", "lower its count")
        if field.choices:
            encode_field(field, max(field.choices, key=lambda choice: len(choice.encode())))
        if field.default is not None:
            encode_field(field, field.default)
        return field

    def _type(self, name: str) -> Scalar | Struct:
        try:
            return self._types.one(name)
        except TableError as error:
            remedy = f"{error.remedy} (a struct must be declared before one that nests it)"
            raise TableError(error.code, str(error), remedy) from error


def _check_keys(field: Field, table: FieldTable) -> None:
    """Each kind of field has keys that mean nothing for it."""
    if isinstance(field.type, Struct):
        kind, unfit = "a struct", "count default ranges enum choices reserved reserved_in"
    elif field.reserved:
        kind, unfit = "reserved", "default ranges enum choices"
    elif field.is_text:
        kind, unfit = "a string", "ranges enum"
    elif field.type.is_float:
        kind, unfit = "a float", "ranges enum choices"
    else:
        kind, unfit = "an integer", "choices"
        least, greatest = field.type.limits
        if not all(least <= low <= high <= greatest for low, high in field.ranges):
            message = f"a range is empty, or does not fit in {field.type.name}"
            remedy = f"write each as [least, greatest], within {least} to {greatest}"
            raise TableError("out-of-range", message, remedy)
    for key in unfit.split():
        if getattr(table, key) != getattr(FieldTable(table.name, table.type), key):
            raise TableError("bad-key", f"a field that is {kind} takes no {key}", "remove that key")


def _check_limits(struct: Struct) -> None:
    if struct.size > MAX_STRUCT_BYTES:
        raise TableError("too-large", f"it has {struct.size} bytes", "keep it within 64 KiB")
    if struct.depth > MAX_DEPTH:
        raise TableError("too-large", f"it nests more than {MAX_DEPTH} deep", "flatten it")
    if len(struct.releases) > MAX_RELEASES:
        raise TableError("too-large", f"it names more than {MAX_RELEASES} releases", "remove some")
