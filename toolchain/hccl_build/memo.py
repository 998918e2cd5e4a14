"""What a build folder remembers between runs. Losing it costs time and nothing else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from hccl_build.files import replace_file

T = TypeVar("T", bound=msgspec.Struct)

# Paths need not be UTF-8, which MessagePack's strings must be.
_ENCODER = msgspec.msgpack.Encoder(enc_hook=os.fsencode)


@contextmanager
def remembered(path: Path, shape: type[T]) -> Iterator[T]:
    """What the file holds, or a blank `shape`. Changes are saved even if the work is cut short."""
    try:
        stored = path.read_bytes()
        memo = msgspec.msgpack.decode(stored, type=shape)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        memo = shape()
        stored = _ENCODER.encode(memo)
    try:
        yield memo
    finally:
        if (changed := _ENCODER.encode(memo)) != stored:
            replace_file(path, changed)


def fingerprint(*values: object) -> bytes:
    """A digest of plain data, dataclasses and paths."""
    return sha256(_ENCODER.encode(values)).digest()


@cache
def own_code() -> bytes:
    """A digest of this whole package, for results that a change to any of it may outdate."""
    texts = []
    for folder, subfolders, names in os.walk(Path(__file__).parent):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "_data"})
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as module:  # noqa: PTH123
                texts.append(module.read())
    return fingerprint(texts)
