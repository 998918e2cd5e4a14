"""The tables of a file in `kernels/tiling/`, as users write them."""

from typing import Annotated, TypeAlias

from msgspec import Meta, field

from hccl_build.catalog.schema import Identifier
from hccl_build.toml_tables import Table

FORMAT = 1

Release: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9.]+\Z")]
Include: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_./-]*\Z")]


class FieldTable(Table, frozen=True):
    name: Identifier
    type: str
    count: Annotated[int, Meta(ge=1)] | None = None
    default: int | float | str | None = None
    ranges: tuple[tuple[int, int], ...] = ()
    enum: str | None = None
    choices: str | tuple[str, ...] = ()
    reserved: bool = False
    reserved_in: tuple[Release, ...] = ()
    absent_in: tuple[Release, ...] = ()


class StructTable(Table, frozen=True):
    fields: Annotated[list[dict[str, object]], Meta(min_length=1)]
    opaque: bool = False
    deprecated: str | None = None
    registered_as: tuple[Identifier, ...] = ()


class TilingFile(Table, frozen=True):
    struct: dict[str, object] = field(default_factory=dict)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    toolkit_header: Include | None = None
