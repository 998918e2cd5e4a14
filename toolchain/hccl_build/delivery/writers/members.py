"""What an archive or a tree holds, for each format to write in its own way."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TypeAlias

PAYLOAD = PurePosixPath("payload")
ENTRIES_FILE = "entries.tsv"


@dataclass(frozen=True)
class Content:
    """The bytes of a file. Those on disk stay there, and are hashed once."""

    source: Path | bytes

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, bytes) else self.source.stat().st_size

    @cached_property
    def sha256(self) -> str:
        return self.digest("sha256")

    def digest(self, algorithm: str) -> str:
        with self.open() as file:
            digest = hashlib.new(algorithm, usedforsecurity=False)
            return hashlib.file_digest(file, lambda: digest).hexdigest()

    def open(self) -> io.BufferedIOBase:
        return io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()


@dataclass(frozen=True, slots=True)
class Folder:
    path: PurePosixPath
    mode: int = 0o755


@dataclass(frozen=True, slots=True)
class Link:
    path: PurePosixPath
    target: str


@dataclass(frozen=True, slots=True)
class File:
    path: PurePosixPath
    content: Content
    mode: int = 0o644
    age: int = 0  # Seconds before the date of everything else.


Member: TypeAlias = Folder | Link | File


def sha256_of(source: Path | bytes) -> str:
    return Content(source).sha256


def with_top(members: Iterable[Member]) -> Iterator[Member]:
    """Adds the folder that they are all in."""
    yield Folder(PurePosixPath())
    yield from members
