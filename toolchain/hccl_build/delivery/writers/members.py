"""What an archive or a tree holds, for each format to write in its own way."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from hccl_build.diagnostics import Diagnostic, Location, UserError

PAYLOAD = PurePosixPath("payload")
ENTRIES_FILE = "entries.tsv"


@dataclass(frozen=True)
class Content:
    """The bytes of a file. Those on disk stay there, and are hashed once."""

    source: Path | bytes
    _versions: set[tuple[int, ...]] = field(default_factory=set, init=False, compare=False)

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

    @contextmanager
    def open(self) -> Iterator[io.BufferedIOBase]:
        """Each reading must see the same file, or a package would not match its own digests."""
        if isinstance(self.source, bytes):
            yield io.BytesIO(self.source)
            return
        with self.source.open("rb") as file:
            self._versions.add(_version(file))
            yield file
            self._versions.add(_version(file))
        if len(self._versions) > 1:
            message = "this file changed while it was being packaged"
            place = Location(self.source)
            raise UserError(
                Diagnostic(
                    code="file-access", message=message, help="package again", location=place
                )
            )

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()


def _version(file: io.BufferedReader) -> tuple[int, ...]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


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
