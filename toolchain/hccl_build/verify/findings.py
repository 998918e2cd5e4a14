"""What can come of a scenario."""

from dataclasses import dataclass, field

from hccl_build.diagnostics import Location

PIPES = ("S", "V", "MTE2", "MTE3")


@dataclass(frozen=True, slots=True, order=True)
class Frame:
    """A call that an object's code was in."""

    object_name: str
    offset: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Act:
    """One instruction of one block."""

    what: str
    location: Location | None  # None for what the host does.
    rank: int
    block: int
    pipe: str
    tick: int
    # Both innermost first, and known only for some parties.
    stack: tuple[Frame, ...] = field(default=(), compare=False)
    callers: tuple[Location, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        place = f" at {self.location}" if self.location else ""
        return f"rank {self.rank} block {self.block} pipe {self.pipe}: {self.what}{place}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    step: int  # Which of the scenario's cases.
    kind: str
    message: str
    location: Location | None = None
    parties: tuple[Act, ...] = ()  # The conflicting accesses, or the waiters.
    timeline: tuple[Act, ...] = ()  # What their blocks did around then.


@dataclass(frozen=True, slots=True)
class Mismatch:
    """Memory that does not hold what it should."""

    kind: str
    message: str
    address: int


class LaunchError(Exception):
    """A case that could not be started."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
