"""Which files a compile depended on: those that it read, and those that it only looked for."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from hccl_build.compile.job import Command, Job

_DEPFILE_WORD = re.compile(rb"(?:\\[^\r\n]|[^\s\\])+")
_DEPFILE_ESCAPE = re.compile(rb"\\([ #:])|\$(\$)")
_FOLDER_OPTION = re.compile(rb"\0(?:-I|-iquote|-isystem|-idirafter)\0?([^\0]+)")
_PROBE = re.compile(
    rb"""define\s+__has_include  # A stand-in, for compilers that lack it.
       | __has_include(?:_next)?\s*\(\s*[<"](?P<name>[^>"\n]+)
       | (?P<computed>__has_include(?:_next)?\s*\( | define\s+\w+\s+__has_include(?:_next)?\s*$)""",
    re.VERBOSE | re.MULTILINE,
)


def files_read(depfile: Path) -> list[bytes]:
    words = _DEPFILE_WORD.findall(depfile.read_bytes())
    return sorted({_DEPFILE_ESCAPE.sub(rb"\1\2", w) for w in words if not w.endswith(b":")})


def probed_names(texts: Iterable[bytes]) -> list[bytes] | None:
    """What `__has_include` asks for. None if a macro gives a name, since then nobody can tell."""
    found = [match for text in texts if b"__has_include" in text for match in _PROBE.finditer(text)]
    if any(match["computed"] for match in found):
        return None
    return sorted({match["name"] for match in found if match["name"]})


def _include_dirs_of(command: Command) -> list[bytes]:
    return _FOLDER_OPTION.findall(os.fsencode("\0".join(command)))


class IncludeSearch:
    """A view of the folders that compilers search. Each is listed once."""

    def __init__(self, folder: Path) -> None:
        self._folder = os.fsencode(folder)
        self._listing = cache(self._list)
        self._exists = cache(self._is_file)
        self._candidates = cache(self._search)

    def candidates(
        self,
        job: Job,
        system_dirs: Sequence[bytes],
        headers: Sequence[bytes],
        probes: Sequence[bytes],
    ) -> list[bytes]:
        """Every file that an `#include` of the headers, or a probe, could have found.

        A depfile tells neither how a header was spelled nor which file included it. So each tail of
        its path is tried in each folder that is searched, or that holds one of the headers.
        """
        # Its own inputs are named and not searched for. Without them, many jobs are alike.
        inputs = [os.fsencode(name) for name in job.inputs]
        own = [h for h in headers if h.endswith(b".cpp") and os.path.normpath(h) in inputs]
        folders = (*_include_dirs_of(job.command), *system_dirs, *map(_parent, own))
        return self._candidates(folders, tuple(h for h in headers if h not in own), tuple(probes))

    def _search(
        self, folders: tuple[bytes, ...], headers: tuple[bytes, ...], probes: tuple[bytes, ...]
    ) -> list[bytes]:
        by_first_part: dict[bytes, set[bytes]] = {}
        for name in {*probes, *(tail for header in headers for tail in _tails(header))}:
            by_first_part.setdefault(name.partition(b"/")[0], set()).add(name)
        paths = by_first_part.pop(b"", set())  # Absolute.
        for folder in {*folders, *map(_parent, headers)}:
            for part in by_first_part.keys() & self._listing(folder):
                paths.update(folder + b"/" + name for name in by_first_part[part])
        return sorted(filter(self._exists, paths))

    def _list(self, folder: bytes) -> set[bytes]:
        try:
            return {b".", b"..", *os.listdir(os.path.join(self._folder, folder))}  # noqa: PTH118, PTH208
        except OSError:
            return set()

    def _is_file(self, path: bytes) -> bool:
        return os.path.isfile(os.path.join(self._folder, path))  # noqa: PTH113, PTH118


def _parent(path: bytes) -> bytes:
    return path.rpartition(b"/")[0] or b"."


def _tails(path: bytes) -> Iterator[bytes]:
    while path:
        yield path
        path = path.partition(b"/")[2]
