"""The two forms of a block in a file: its bytes, and a TOML document of its values."""

import re
from collections.abc import Iterable
from pathlib import Path

import tomli_w
from msgspec import field

from hccl_build.catalog.names import Names
from hccl_build.tiling.decode import decode
from hccl_build.tiling.encode import encode
from hccl_build.tiling.model import Module, Struct
from hccl_build.toml_tables import Faults, Table, TableError, convert

FORMAT = 1


class _Document(Table, frozen=True):
    struct: str
    release: str | None = None
    fields: dict[str, object] = field(default_factory=dict)


class Dumps:
    def __init__(self, modules: Iterable[Module]) -> None:
        self.structs = [struct for module in modules for struct in module.structs]
        self._names = Names("struct", ((struct.name, struct) for struct in self.structs))
        self._releases = sorted({name for struct in self.structs for name in struct.releases})

    def find(self, name: str, release: str | None = None) -> Struct:
        struct = self._names.one(name)
        return struct if release is None else struct.in_release(self._release(release))

    def resembles_block(self, content: bytes) -> bool:
        """Whether `encode` may have written it. A block has no signature, only its size."""
        if re.fullmatch(rb"([0-9a-f]{2})+\n", content):
            content = bytes.fromhex(content.decode())
        elif b"\0" not in content:
            return False  # Text.
        layouts = [s.in_release(name) for s in self.structs for name in s.releases]
        return any(struct.size == len(content) for struct in [*self.structs, *layouts])

    def to_bytes(self, file: Path) -> bytes:
        faults = Faults()
        with faults.within(file):
            document = convert(faults.read_toml(file, FORMAT), _Document)
            struct = self.find(document.struct, document.release)
            blob = encode(struct, document.fields, faults, file, ("fields",))
        faults.raise_any()
        return blob

    def to_toml(
        self, struct: Struct, release: str | None, blob: bytes, faults: Faults, file: Path
    ) -> str:
        """With no release given, the size says which it is."""
        versions = {None: struct} | {
            name: struct.in_release(name) for name in sorted(struct.releases)
        }
        if release is not None:
            versions = {self._release(release): self.find(struct.name, release)}
        for name, version in versions.items():
            if version.size == len(blob):
                heading = {"format": FORMAT, "struct": struct.name} | (
                    {"release": name} if name else {}
                )
                return tomli_w.dumps({**heading, "fields": decode(version, blob, faults, file)})
        sizes: dict[int, str] = {}
        for name, version in versions.items():
            sizes.setdefault(
                version.size, f"{version.size} in {name}" if name else str(version.size)
            )
        message = (
            f"the block has {len(blob)} bytes, but {struct.name} has {', or '.join(sizes.values())}"
        )
        raise TableError("wrong-size", message, self._size_remedy(len(blob), min(sizes)))

    def _release(self, name: str) -> str:
        """8.1.RC1 is a kind of 8.1."""
        families = [
            r for r in self._releases if f"{name.strip()}.".upper().startswith(f"{r}.".upper())
        ]
        if not families:
            remedy = f"leave out the release, or give one of {', '.join(self._releases)}"
            raise TableError("unknown-name", f'no struct has a layout for release "{name}"', remedy)
        return max(families, key=len)

    def _size_remedy(self, size: int, least: int) -> str:
        if fitting := [struct.name for struct in self.structs if struct.size == size]:
            return f"that is the size of {' and '.join(fitting[:5])}"
        if size > least:
            return "give --offset to read a block within a larger dump, or --hex if it is text"
        return "dump the whole block"
