"""Tiling structs, and where each of their fields lies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from struct import calcsize

from hccl_build.catalog.enums import Enum

STRUCT_ALIGNMENT = 8


@dataclass(frozen=True, slots=True)
class Scalar:
    name: str
    ctype: str
    code: str  # Of the `struct` module.

    @property
    def size(self) -> int:
        return calcsize(f"<{self.code}")

    @property
    def is_float(self) -> bool:
        return self.code in "fd"

    @property
    def limits(self) -> tuple[int, int]:
        """The least and the greatest value of an integer type."""
        values = 1 << 8 * self.size
        return (-values // 2, values // 2 - 1) if self.code.islower() else (0, values - 1)


CHAR = Scalar("char", "char", "B")
SCALARS = (
    Scalar("int8", "int8_t", "b"),
    Scalar("int16", "int16_t", "h"),
    Scalar("int32", "int32_t", "i"),
    Scalar("int64", "int64_t", "q"),
    Scalar("uint8", "uint8_t", "B"),
    Scalar("uint16", "uint16_t", "H"),
    Scalar("uint32", "uint32_t", "I"),
    Scalar("uint64", "uint64_t", "Q"),
    Scalar("float32", "float", "f"),
    Scalar("float64", "double", "d"),
    CHAR,
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Field:
    name: str
    type: "Scalar | Struct"
    count: int | None = None  # Of an array's items.
    offset: int = 0
    default: int | float | str | None = None
    ranges: tuple[tuple[int, int], ...] = ()
    enum: Enum | None = None  # HCCL's side of it names the values.
    choices: tuple[str, ...] = ()
    reserved: bool = False
    reserved_in: tuple[str, ...] = ()
    absent_in: tuple[str, ...] = ()

    @property
    def is_struct(self) -> bool:
        return isinstance(self.type, Struct)

    @property
    def is_text(self) -> bool:
        return self.type is CHAR and self.count is not None and not self.reserved

    @property
    def size(self) -> int:
        return self.type.size * (self.count or 1)

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def allowed(self) -> tuple[tuple[int, int], ...]:
        """The ranges of an integer's values, ends included."""
        assert isinstance(self.type, Scalar)
        return self.ranges or (self.type.limits,)

    @property
    def allowed_text(self) -> str:
        return " or ".join(
            f"{low} to {high}" if low < high else str(low) for low, high in self.allowed
        )

    @property
    def named_values(self) -> dict[str, int]:
        numbers = self.enum.hccl_numbers() if self.enum else {}
        return {self.enum.short(name): number for name, number in numbers.items() if self.enum}


@dataclass(frozen=True, kw_only=True, eq=False)
class Struct:
    name: str
    module: str
    fields: tuple[Field, ...]
    opaque: bool = False  # C++ sees only bytes; the fields are those of `<name>Fields`.
    deprecated: str | None = None
    registered_as: tuple[str, ...] = ()

    @property
    def ctype(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return _round_up(self.fields[-1].end if self.fields else 0, STRUCT_ALIGNMENT)

    @cached_property
    def depth(self) -> int:
        return 1 + max((nested.depth for nested in self.nested()), default=0)

    @cached_property
    def releases(self) -> frozenset[str]:
        """The older releases in which it differs."""
        own = (name for field in self.fields for name in (*field.reserved_in, *field.absent_in))
        return frozenset(own).union(*(nested.releases for nested in self.nested()))

    def nested(self) -> Iterator["Struct"]:
        return (field.type for field in self.fields if isinstance(field.type, Struct))

    def in_release(self, release: str) -> "Struct":
        if release not in self.releases:
            return self
        fields = (_in_release(f, release) for f in self.fields if release not in f.absent_in)
        return replace(self, fields=lay_out(fields))

    def with_gaps(self) -> Iterator[tuple[Field, int]]:
        """Each field, and the bytes of padding after it."""
        starts = [*(field.offset for field in self.fields[1:]), self.size]
        return (
            (field, start - field.end) for field, start in zip(self.fields, starts, strict=True)
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Module:
    """The structs of one file, which share their headers."""

    name: str
    structs: tuple[Struct, ...]
    toolkit_header: str | None  # Where a CANN toolkit declares the same plain structs.

    @property
    def needs(self) -> list[str]:
        """The other modules whose structs it nests."""
        nested = {inner.module for struct in self.structs for inner in struct.nested()}
        return sorted(nested - {self.name})


def lay_out(fields: Iterable[Field]) -> tuple[Field, ...]:
    """In order, each at a multiple of its item's size, or of 8 if it is a struct."""
    placed: list[Field] = []
    for field in fields:
        alignment = STRUCT_ALIGNMENT if field.is_struct else field.type.size
        placed.append(replace(field, offset=_round_up(placed[-1].end if placed else 0, alignment)))
    return tuple(placed)


def _in_release(field: Field, release: str) -> Field:
    if isinstance(field.type, Struct):
        return replace(field, type=field.type.in_release(release))
    if release in field.reserved_in:
        return Field(name=field.name, type=field.type, count=field.count, reserved=True)
    return field


def _round_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment
