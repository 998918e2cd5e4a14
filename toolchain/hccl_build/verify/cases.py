"""What is run."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc

KIB = 1 << 10
MIB = 1 << 20
LAST_TAG = 1000  # After it, the host begins again at 1.
BATCH_ITEMS = 16  # The sends and receives that one launch can carry.


class Reduction(IntEnum):
    """The host's `reduceOp`."""

    SUM = 0
    MAX = 2
    MIN = 3


class Placement(Enum):
    APART = ""
    SAME = "in place"  # Input and output start at one address.
    OWN_SHARE = "in place on the own share"  # The smaller is this rank's share of the larger.


class Values(Enum):
    EXACT = ""  # Whose results do not depend on the order of the arithmetic.
    SPECIAL = "with NaN, infinities and signed zeros"
    INEXACT = "repeated on inexact sums"  # Compared between runs, not with NumPy.


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """One call, made by every rank."""

    kernel: Kernel
    entry: Entry
    partner: "Case | None" = None  # For a send or a receive, the entry at the other end.
    dtype: Dtype | None = None
    count: int = 0  # Elements of the array or of the largest share; bytes for MemSet.
    counts: tuple[tuple[int, ...], ...] | None = None  # By sender and receiver; else random.
    root: int | None = None  # Else random.
    reduction: Reduction = Reduction.SUM
    placement: Placement = Placement.APART
    values: Values = Values.EXACT
    graph_mode: bool = False
    deterministic: bool = False
    servers: int = 1
    drives_network_card: bool = False
    counting: bool = False
    replayed: bool = False  # As a graph of this one call.
    is_alone: bool = False  # In a graph, no other operator uses its input before and after it.
    core_limit: int | None = None
    spare_cores: int = 0
    block_factor: int = 0  # 0 leaves it to the host.
    skipped: int = 0  # Elements before the data, which nothing touches.

    def __str__(self) -> str:
        skipped_gib = self.skipped * self.dtype.bytes >> 30 if self.dtype else 0
        traits = [
            f"{self.count} {self.dtype.name}" if self.dtype else "",
            self.reduction.name.lower() if self.entry.operator.reduces else "",
            self.placement.value,
            self.values.value,
            "graph mode" if self.graph_mode else "",
            "deterministic" if self.deterministic else "",
            f"across {self.servers} servers" if self.servers > 1 else "",
            "through the network card" if self.drives_network_card else "",
            f"past {skipped_gib} GiB" if skipped_gib else "",
            "counting" if self.counting else "",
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
    # What hcomm 9.1 launches after its last tag. With neither, the host is 9.2.
    clear_flags: Case | None = None
    rdma_barrier: Case | None = None
