"""What is run, and what can come of it."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc
from hccl_build.diagnostics import Location

MIB = 1 << 20


class Reduction(IntEnum):
    """The host's `reduceOp`."""

    SUM = 0
    MAX = 2
    MIN = 3


class Placement(Enum):
    APART = ""
    SAME = "in place"  # Input and output start at one address.
    OWN_SHARE = "in place on the own share"  # The smaller is this rank's share of the larger.


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """One call, made by every rank."""

    kernel: Kernel
    entry: Entry
    dtype: Dtype | None = None
    count: int = 0  # Elements of the array or of the largest share; bytes for MemSet.
    reduction: Reduction = Reduction.SUM
    placement: Placement = Placement.APART
    graph_mode: bool = False
    deterministic: bool = False
    across_servers: bool = False
    counting: bool = False
    replayed: bool = False
    core_limit: int | None = None
    spare_cores: int = 0
    block_factor: int = 0  # 0 leaves it to the host.
    rdma_step: int = -1
    rma_info: int = 0

    def __str__(self) -> str:
        traits = [
            f"{self.count} {self.dtype.name}" if self.dtype else "",
            self.reduction.name.lower() if self.entry.operator.reduces else "",
            self.placement.value,
            "graph mode" if self.graph_mode else "",
            "across servers" if self.across_servers else "",
            "replayed" if self.replayed else "",
            f"at most {self.core_limit} cores" if self.core_limit else "",
        ]
        return ", ".join(filter(None, [self.entry.operator, *traits]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Scenario:
    """Calls that follow each other on one communicator, with no pause between them."""

    soc: Soc
    ranks: int
    cases: tuple[Case, ...]
    seed: int
    buffer_bytes: int = MIB  # The least that HCCL_BUFFSIZE allows, so that data can exceed it.
    first_tag: int = 1
    clear_flags: Case | None = None  # What the host launches after its last tag.


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    step: int  # Which of the scenario's cases.
    kind: str
    message: str
    location: Location | None = None


class LaunchError(Exception):
    """A case that could not be started."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
