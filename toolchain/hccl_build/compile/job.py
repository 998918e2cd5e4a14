"""One call of a compiler, described as data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Paths are absolute or relative to the backend's folder, where the command runs."""

    output: str
    inputs: tuple[str, ...]
    command: tuple[str, ...]
    depfile: str | None = None  # Where the command lists the headers that it read.
