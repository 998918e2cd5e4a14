"""The content of files, read again only when the file system says that they may have changed."""

# Making a Path takes longer than the system call that it is for.
# ruff: noqa: PTH116, PTH123

import os
import time
from hashlib import file_digest
from pathlib import Path
from typing import TypeAlias

Signature: TypeAlias = tuple[int, int, int, int]
KnownDigests: TypeAlias = dict[bytes, tuple[Signature, bytes]]

MISSING = b""

# Within one tick of a file system's clock, a file can change again and keep its signature.
_COARSEST_TICK_NS = 2_000_000_000


class Digests:
    """The signature holds the inode's change time, which unlike a file's date cannot be set."""

    def __init__(self, folder: Path, known: KnownDigests) -> None:
        self._folder = os.fsencode(folder) + b"/"
        self._known = known
        self._seen: dict[bytes, bytes] = {}

    def of(self, path: bytes) -> bytes:
        """As it was when first asked for."""
        if (digest := self._seen.get(path)) is None:
            digest = self.now(path)
        return digest

    def now(self, path: bytes) -> bytes:
        try:
            digest = self._read(path)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            self._known.pop(path, None)
            digest = MISSING
        self._seen[path] = digest
        return digest

    def changed_since(self, path: bytes, moment_ns: int) -> bool:
        if self.now(path) == MISSING:
            return True
        place = self._place(path)
        return max(os.stat(place).st_ctime_ns, os.lstat(place).st_ctime_ns) > moment_ns

    def content(self, path: bytes) -> bytes:
        if self.of(path) == MISSING:
            return MISSING
        with open(self._place(path), "rb") as stream:
            return stream.read()

    def _read(self, path: bytes) -> bytes:
        place = self._place(path)
        status = os.stat(place)
        signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if (known := self._known.get(path)) and known[0] == signature:
            return known[1]
        settled = status.st_ctime_ns < time.time_ns() - _COARSEST_TICK_NS
        with open(place, "rb") as stream:
            digest = file_digest(stream, "sha256").digest()
        if settled:
            self._known[path] = (signature, digest)
        return digest

    def _place(self, path: bytes) -> bytes:
        return path if path.startswith(b"/") else self._folder + path
