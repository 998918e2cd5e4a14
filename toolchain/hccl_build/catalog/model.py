"""The expanded catalog. Every command loads it, and a `Struct` is quicker than a dataclass."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from hccl_build.catalog.schema import PackageTable
from hccl_build.catalog.vocabulary import Generation, Layout, Operator
from hccl_build.diagnostics import Location

BOUND_COPIES = (1, 2, 3, 4)
"""A fusable entry also exists as `<symbol>_1` and so on, each compiled apart."""


class Dtype(Struct, frozen=True, kw_only=True):
    name: str
    ctype: str
    code: int
    bytes: int
    enumerator: str  # What follows HCCL_DATA_TYPE_ in hccl_types.h.

    @property
    def is_float(self) -> bool:
        return not self.name.startswith(("int", "uint"))


class Architecture(Struct, frozen=True, kw_only=True):
    name: str
    cce_aicore: int
    npu_arch: int
    buffer_bytes: int
    usable_bytes: int
    emulated: Mapping[str, str]
    cann_flags: tuple[str, ...]

    def __hash__(self) -> int:
        return hash(self.name)

    def arithmetic(self, dtype: Dtype) -> str:
        """The class in `kernels/base/arithmetic.h` that computes with `dtype` here."""
        return self.emulated.get(dtype.name, "Native")


class Soc(Struct, frozen=True, kw_only=True):
    name: str
    aliases: tuple[str, ...]
    architecture: Architecture
    cores: int
    device_type: int
    generation: Generation | None  # None for a chip that HCCL's hosts do not know.
    variant_of: str | None

    def overlaps(self, other: "Soc") -> bool:
        """Whether some chip answers to both names."""
        return self.name in (other.name, other.variant_of) or other.name == self.variant_of


class Entry(Struct, frozen=True, kw_only=True):
    symbol: str
    layout: Layout  # Empty, like the operator, unless a host of HCCL launches the entry.
    operator: Operator
    dtypes: tuple[Dtype, ...]  # Several if it reads the type at run time; none if it needs none.
    socs: tuple[Soc, ...]  # Those whose host launches it.
    deterministic: bool
    across_servers: bool
    fusable: bool  # A framework may inline it into a fused kernel, although the host launches it.

    @property
    def dtype(self) -> Dtype:
        return self.dtypes[0]

    @property
    def distinct_socs(self) -> list[Soc]:
        """The first of each device type. The others differ from it only in their cores."""
        firsts = {soc.device_type: soc for soc in reversed(self.socs)}
        return [firsts[device_type] for device_type in sorted(firsts)]

    @property
    def bound_copies(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol}_{copy}" for copy in BOUND_COPIES if self.fusable)


class Recipe(Struct, frozen=True, kw_only=True):
    """The flags of the device's compiler and linker."""

    name: str
    compile: tuple[str, ...]
    fusable: tuple[str, ...]  # Added for an object that has a fusable entry.
    bound_copy: tuple[str, ...]  # Added again for each of its bound copies.
    link: tuple[str, ...] | None


class Kernel(Struct, frozen=True, kw_only=True):
    """One object file."""

    name: str
    family: str
    block: str  # The manifest block that ships it.
    template: str  # Empty if it has a source.
    source: Path | None
    include_dirs: tuple[Path, ...]
    defines: tuple[tuple[str, str], ...]
    auto_sync: bool
    tiling: tuple[Path, ...]  # The host's headers that define what `GET_TILING_DATA` reads.
    socs: tuple[Soc, ...]
    entries: tuple[Entry, ...]
    limits: tuple[str, ...]  # What it does not support, in sentences for users.
    recipe: Recipe
    origin: Location

    @property
    def object_name(self) -> str:
        return f"{self.name}.o"

    @property
    def source_name(self) -> str:
        return f"{self.name}.cpp"

    @property
    def architecture(self) -> Architecture:
        return self.socs[0].architecture

    @property
    def is_fusable(self) -> bool:
        return any(entry.fusable for entry in self.entries)


class Catalog(Struct, frozen=True, kw_only=True):
    block: str  # The one that commands work on by default.
    products: Mapping[str, str]  # The default product of a backend.
    hosts: Mapping[str, list[str]]  # The releases that can load a block's device objects.
    package: PackageTable
    dtypes: tuple[Dtype, ...]
    socs: tuple[Soc, ...]
    misleading_aliases: Mapping[str, str]  # An explanation for each, by its folded name.
    kernels: tuple[Kernel, ...]  # Of every block.
