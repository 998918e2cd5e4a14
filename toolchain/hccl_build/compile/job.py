"""One call of a compiler or linker, described as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Command: TypeAlias = tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Promise:
    """What a finished object must be."""

    for_device: bool
    symbols: tuple[str, ...]


class Halves(NamedTuple):
    """A command that compiles and links, in two: distcc takes only pure compiles."""

    compile: Command
    intermediate: str
    link: Command


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """The command runs in the backend's folder.

    Paths are relative to that folder wherever they can be, so that another checkout has the same
    job, gets the same bytes, and finds them in the cache.
    """

    output: str
    inputs: tuple[str, ...]
    command: Command
    depfile: str | None = None  # Where the command lists the headers that it read.
    unit: str | None = None  # The text of the first input, if that is the job's own.
    kernel: str | None = None  # The name of the kernel that it helps to build.
    promise: Promise | None = None
    halves: Halves | None = None

    def commands(self, launcher: Sequence[str]) -> list[Command]:
        """What to run in turn. The launcher changes where the output is made, not what it is."""
        if not launcher or not self.depfile:
            return [self.command]
        if self.halves:
            return [(*launcher, *self.halves.compile), self.halves.link]
        return [(*launcher, *self.command)]
