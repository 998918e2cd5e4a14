"""Reads the bytes of a dump."""

import re
from typing import IO

from hccl_build.toml_tables import TableError

MAX_DUMP_BYTES = 16 << 20

_PREFIX = re.compile(r"\b0x(?=[0-9a-f]{2}\b)", re.IGNORECASE)


def read_dump(stream: IO[bytes], *, is_hex: bool) -> bytes:
    content = stream.read(MAX_DUMP_BYTES + 1)
    if len(content) > MAX_DUMP_BYTES:
        remedy = "extract the block first, for example with dd"
        raise TableError("too-large", "the dump is larger than 16 MiB", remedy)
    return _from_hex(content.decode("utf-8-sig", "replace")) if is_hex else content


def block_at(dump: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(dump):
        message = f"{size} bytes at offset {offset} pass the end of the dump, which has {len(dump)}"
        raise TableError("wrong-size", message, "check --offset, or give --release if it is older")
    return dump[offset : offset + size]


def _from_hex(text: str) -> bytes:
    """Takes 0x before one byte only. Before more it marks a number, whose bytes are reversed."""
    blob = bytearray()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            blob += bytes.fromhex(_PREFIX.sub("", line).replace(",", " "))
        except ValueError as error:
            message = f"line {number} is not pairs of hexadecimal digits"
            remedy = "write bytes as 6400, 64 00 or 0x64, 0x00, in ASCII and with no addresses"
            raise TableError("malformed-hex", message, remedy) from error
    return bytes(blob)
