"""The tables of a catalog file, as users write them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from hccl_build.toml_tables import Table

FORMAT = 1

Identifier: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*\Z")]
MacroName: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*(\([\w ,.]*\))?\Z")]
OneLine: TypeAlias = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*\Z")]
Names: TypeAlias = str | list[str]
"""One name or several, each of which may be that of a `soc_set` or `dtype_set`."""
Axes: TypeAlias = dict[str, str | list[str | dict[str, Names]]]
"""An item of an axis is its value, or a table that sets several variables together."""
Condition: TypeAlias = dict[str, Names]
Flags: TypeAlias = list[Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+\Z")]]
"""Each item is one argument, and no shell splits or expands it."""


class PackageTable(Table, frozen=True):
    """What a project's packages say of themselves, unless an option says otherwise."""

    version: OneLine = ""
    prefix: OneLine = ""
    maintainer: OneLine = ""
    license: OneLine = ""
    url: OneLine = ""


class Settings(Table, frozen=True):
    """The keys outside any table."""

    block: str = ""
    builtin_families: bool = True
    product: dict[Literal["cpu", "cann"], str] = {}
    hosts: dict[str, list[str]] = {}
    package: PackageTable = PackageTable()


class ArchitectureTable(Table, frozen=True):
    cce_aicore: Annotated[int, Meta(gt=0)]
    npu_arch: Annotated[int, Meta(gt=0)]
    buffer_bytes: Annotated[int, Meta(ge=64 << 10, le=16 << 20)]
    reserved_bytes: Annotated[int, Meta(ge=0, lt=64 << 10)] = 0
    emulated: dict[str, Identifier] = {}
    cann_flags: Flags = []


class SocTable(Table, frozen=True):
    architecture: str | None = None
    cores: Annotated[int, Meta(ge=1, le=1024)] | None = None
    device_type: Annotated[int, Meta(ge=0, le=255)] | None = None
    aliases: list[str] = []
    variant_of: str | None = None


class DtypeTable(Table, frozen=True):
    ctype: Identifier
    code: Annotated[int, Meta(ge=0, le=255)]
    bytes: Literal[1, 2, 4, 8]
    enumerator: Identifier | None = None


class RecipeTable(Table, frozen=True):
    compile: list[str]
    layouts: list[str] = []
    fusable: list[str] = []
    bound_copy: list[str] = []
    link: list[str] | None = None


class EntryTable(Table, frozen=True):
    symbol: str
    layout: str = ""
    operator: str = ""
    axes: Axes = {}
    when: Condition | list[Condition] = {}
    dtypes: Names | None = None
    socs: Names | None = None
    deterministic: bool = False
    fusable: bool = False
    across_servers: bool = False


class FamilyTable(Table, frozen=True):
    name: str
    entries: list[EntryTable]
    template: str = ""
    source: str = ""
    include_dirs: list[str] = []
    defines: dict[MacroName, OneLine] = {}
    auto_sync: bool = False
    tiling: str | list[str] = []
    block: str = ""
    socs: Names | None = None
    axes: Axes = {}
    omit: list[Condition] = []
    limits: list[str] = []
    recipe: str | None = None
