"""One call of a compiler or linker, described as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

Command: TypeAlias = tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpectedOutput:
    """What a finished object must be."""

    for_device: bool
    symbols: tuple[str, ...]  # Exported under exactly these names, which a host looks up.
    kernels: tuple[str, ...] = ()  # Functions that need not be extern "C".
    linked: bool = False


@dataclass(frozen=True, slots=True)
class SplitCommand:
    """A command that compiles and links, as two: distcc takes only pure compiles."""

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
    texts: tuple[tuple[str, str], ...] = ()  # Small files to write first: their names and texts.
    kernel: str | None = None  # The name of the kernel that it helps to build.
    expected: ExpectedOutput | None = None
    split: SplitCommand | None = None
    # Precompiles a header that the command includes, which makes it quicker and changes nothing.
    precompile: "Job | None" = None
    is_cached: bool = True  # False if it reads files that nothing lists, such as libraries.

    @property
    def scratch_files(self) -> list[str]:
        names = [self.depfile, self.split.intermediate if self.split else None]
        return [name for name in names if name]

    @property
    def files(self) -> list[str]:
        """All that is written for it."""
        return [self.output, *self.scratch_files, *dict(self.texts)]

    def commands(self, launcher: Sequence[str]) -> list[Command]:
        """What to run in turn. The launcher changes where the output is made, not what it is."""
        if launcher and self.split:
            return [(*launcher, *self.split.compile), self.split.link]
        return [(*launcher, *self.command) if "-c" in self.command else self.command]
