"""The rules that a kernel broke, and the instructions that broke them."""

from dataclasses import dataclass, field

from hccl_build.diagnostics import Location

PIPES = ("S", "V", "MTE2", "MTE3")


@dataclass(frozen=True, slots=True, kw_only=True)
class Instruction:
    """One call of Ascend C by one block."""

    name: str
    location: Location | None  # None for what the host does.
    rank: int
    block: int
    pipe: str
    tick: int  # Its place among all instructions that the cluster has run.
    # Innermost first. `verify` finds them by running the case again.
    callers: tuple[Location, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        place = f" at {self.location}" if self.location else ""
        return f"rank {self.rank} block {self.block} pipe {self.pipe}: {self.name}{place}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One fault. `str` gives its report."""

    kind: str  # Stable, such as "pipe-race".
    message: str
    location: Location | None = None
    parties: tuple[Instruction, ...] = ()  # The accesses that conflict, or the blocks that wait.
    timeline: tuple[Instruction, ...] = field(default=(), repr=False)  # What their blocks did then.
    step: int = 0  # The value of `Cluster.step` when the launch was queued.
    is_fatal: bool = False  # The run could not go on after it.

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        lines = [f"{place}error[{self.kind}]: {self.message}"]
        for party in self.parties:
            lines += [f"  {party}", *(f"    from {caller}" for caller in party.callers)]
        return "\n".join(lines)


class KernelFault(Exception):  # noqa: N818
    """A kernel broke a rule of the device, hung or crashed. Its text is the report."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = list(findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))
