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

import msgspec

from hccl_build.compile.ledger import Proof
from hccl_build.diagnostics import Diagnostic, Location, Severity
from hccl_build.files import replace_file

FORMAT = 1
MAX_ENTRIES_PER_JOB = 32  # A miss reads them all.

_OUR_NAME = re.compile(r"[0-9a-f]{64}(\.[0-9a-f]+\.part)?")


class Entry(msgspec.Struct, frozen=True):
    proof: Proof
    messages: str
    executable: bool
    content: bytes


class Cache:
    """A cache that cannot be read or written slows a build down, but does not stop it."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self.trouble: Diagnostic | None = None
        self._folder = folder / f"objects-{FORMAT}"
        self._max_bytes = max_bytes
        self._has_grown = False

    def find(self, key: bytes, holds: Callable[[Proof], bool]) -> Entry | None:
        for path, _ in _newest_first(self._folder / key.hex()):
            if (entry := _read(path)) and holds(entry.proof):
                with suppress(OSError):
                    os.utime(path)
                return entry
        return None

    def store(self, key: bytes, entry: Entry) -> None:
        stored = msgspec.msgpack.encode(entry)
        folder = self._folder / key.hex()
        try:
            replace_file(folder / sha256(stored).hexdigest(), stored)
        except OSError as error:
            # Another build's trimming may have taken the folder while it was empty.
            if not isinstance(error, FileNotFoundError):
                self.trouble = _unwritable(self._folder, error)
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
    with suppress(OSError):
        yield from (path for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name))


def _newest_first(*folders: Path) -> list[tuple[Path, os.stat_result]]:
    found = []
    for folder in folders:
        for path in _ours(folder):
            with suppress(OSError):
                found.append((path, path.stat()))
    return sorted(found, key=lambda item: item[1].st_mtime_ns, reverse=True)


def _read(path: Path) -> Entry | None:
    with suppress(OSError, msgspec.DecodeError):
        stored = path.read_bytes()
        if sha256(stored).hexdigest() == path.name:
            return msgspec.msgpack.decode(stored, type=Entry)
    return None


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()


def _unwritable(folder: Path, error: OSError) -> Diagnostic:
    return Diagnostic(
        severity=Severity.WARNING,
        code="cache-unwritable",
        location=Location(folder),
        message=f"new objects were not cached: {error.strerror}",
        help="name another folder with --cache-dir, or give --no-cache",
    )
