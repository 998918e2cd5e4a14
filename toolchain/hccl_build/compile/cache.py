"""Objects by content, shared between build folders, builds that run at once, and machines.

A job has a folder, named by the digest of all that is known before it runs. In it is an entry for
each set of headers that the job was run with, named by the digest of its own bytes. So entries
never change, writers need no lock, and damage shows.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from stat import S_ISREG

import msgspec

from hccl_build.compile.state import OutputRecord
from hccl_build.diagnostics import Diagnostic, Location, Severity
from hccl_build.files import replace_file

FORMAT = 1
MAX_ENTRIES_PER_JOB = 32  # A miss reads them all.

_OUR_NAME = re.compile(r"[0-9a-f]{64}(\.[0-9a-f]+\.part)?")


class CacheEntry(msgspec.Struct, frozen=True):
    record: OutputRecord
    messages: str
    executable: bool
    content: bytes


class Cache:
    """A cache that cannot be read or written slows a build down, but does not stop it."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self.warning: Diagnostic | None = None
        self._folder = folder / f"objects-{FORMAT}"
        self._max_bytes = max_bytes
        self._has_grown = False

    def find(self, key: bytes, holds: Callable[[OutputRecord], bool]) -> CacheEntry | None:
        for path, _ in _newest_first(self._folder / key.hex()):
            if (entry := _read(path)) and holds(entry.record):
                with suppress(OSError):
                    os.utime(path)
                return entry
        return None

    def store(self, key: bytes, entry: CacheEntry) -> None:
        stored = msgspec.msgpack.encode(entry)
        folder = self._folder / key.hex()
        if link := next(filter(os.path.islink, (self._folder, folder)), None):
            self.warning = _unwritable(link, "this is a link, and nothing is deleted through one")
            return
        try:
            replace_file(folder / sha256(stored).hexdigest(), stored)
        except OSError as error:
            # Another build's trimming may have taken the folder while it was empty.
            if not isinstance(error, FileNotFoundError):
                self.warning = _unwritable(self._folder, error.strerror)
            return
        self._has_grown = True
        for path, _ in _newest_first(folder)[MAX_ENTRIES_PER_JOB:]:
            _remove(path)

    def trim(self) -> None:
        """Keeps the entries that were used last."""
        if not self._has_grown:
            return
        room = self._max_bytes
        for path, status in _newest_first(*_ours(self._folder)):
            room -= status.st_size
            if room < 0:
                _remove(path)


def _ours(folder: Path) -> Iterator[Path]:
    """We make no links, so none is followed."""
    with suppress(OSError):
        if not folder.is_symlink():
            yield from (path for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name))


def _newest_first(*folders: Path) -> list[tuple[Path, os.stat_result]]:
    found = []
    for folder in folders:
        for path in _ours(folder):
            with suppress(OSError):
                if S_ISREG((status := path.lstat()).st_mode):
                    found.append((path, status))
    return sorted(found, key=lambda item: item[1].st_mtime_ns, reverse=True)


def _read(path: Path) -> CacheEntry | None:
    with suppress(OSError, msgspec.DecodeError):
        stored = path.read_bytes()
        if sha256(stored).hexdigest() == path.name:
            return msgspec.msgpack.decode(stored, type=CacheEntry)
    return None


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()


def _unwritable(folder: Path, reason: str | None) -> Diagnostic:
    return Diagnostic(
        severity=Severity.WARNING,
        code="cache-unwritable",
        location=Location(folder),
        message=f"new objects were not cached: {reason}",
        help="name another folder with --cache-dir, or give --no-cache",
    )
