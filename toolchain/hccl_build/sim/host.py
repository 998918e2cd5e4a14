"""Calls for which HCCL's host makes the arguments, in one of the catalog's layouts.

Give one to `Device.launch` in place of the layout's arguments. The host also chooses the blocks.
"""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TypeAlias

from hccl_build.catalog.model import Soc
from hccl_build.catalog.vocabulary import Layout, vocabulary
from hccl_build.diagnostics import did_you_mean
from hccl_build.sim.arguments import ArgumentError
from hccl_build.sim.entries import EntryPoint
from hccl_build.sim.interface import Struct
from hccl_build.sim.session import current_catalog
from hccl_build.sim.tensors import Tensor

Counts: TypeAlias = Sequence[Sequence[int]]
"""For each rank, a number of elements for each of its peers."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Communicator:
    """The host's settings, which hold for all calls on a cluster."""

    buffer_bytes: int = 200 << 20  # HCCL_BUFFSIZE.
    first_tag: int = 1
    # What hcomm 9.1 launches after its last tag. With neither, the host is 9.2.
    clear_flags: EntryPoint | None = None
    rdma_barrier: EntryPoint | None = None

    def fields(self) -> Struct:
        return {
            "bufferBytes": self.buffer_bytes,
            "firstTag": self.first_tag,
            "clearFlags": self.clear_flags,
            "rdmaBarrier": self.rdma_barrier,
        }


@dataclass(frozen=True, slots=True)
class Message:
    """One item of a batch."""

    tensor: Tensor
    peer: int
    is_receive: bool

    def fields(self) -> Struct:
        return {
            "buffer": self.tensor.addresses,
            "elementBytes": self.tensor.dtype.itemsize,
            "peer": self.peer,
            "isReceive": self.is_receive,
        }


@dataclass(frozen=True)
class Collective:
    """A call that gets the communicator's windows, flags and next tag. Each rank launches it."""

    layout: str
    operator: str  # The host chooses windows and blocks as it does for this one.
    inputs: Sequence[Tensor] = ()  # This and every other sequence has an item for each rank.
    outputs: Sequence[Tensor] = ()
    _: KW_ONLY
    count: int | None = None  # By default, the elements of rank 0's smaller tensor.
    dtype: str | None = None  # As the catalog names it. By default, that of the tensors.
    reduction: int = 0  # The value of HcclReduceOp.
    root: int = 0  # Between two ranks, the peer.
    send_counts: Counts = ()
    send_displacements: Counts = ()
    receive_counts: Counts = ()
    receive_displacements: Counts = ()
    messages: Sequence[Sequence[Message]] = ()
    counters: Sequence[Tensor] = ()  # Three int32 each: head, tail and addend.
    core_limit: int | None = None
    spare_cores: int = 0  # What a fused kernel has beyond a superkernel's blocks.
    graph_mode: bool = False
    starts_graph: bool = False  # The tags begin again, so that the graph can be replayed.
    deterministic: bool = False
    servers: int = 1  # Over which the ranks are spread evenly.
    drives_network_card: bool = False
    fusable: bool = False  # The entry is held to the rules of one that a framework has inlined.

    @cached_property
    def tensors(self) -> list[Tensor]:
        batches = (message.tensor for batch in self.messages for message in batch)
        return [*self.inputs, *self.outputs, *batches, *self.counters]

    def fields(self, soc: Soc, ranks: int) -> Struct:
        operator = _named(
            "operator", self.operator, _layout(self.layout, collective=True).operators
        )
        self._check_lengths(ranks)
        if not 0 <= self.root < ranks:
            raise ArgumentError(f"root is {self.root}, which is not one of the {ranks} ranks")
        if self.servers < 1 or ranks % self.servers:
            raise ArgumentError(f"{ranks} ranks cannot be spread over {self.servers} servers")
        own = [*self.inputs[:1], *self.outputs[:1]]
        name = self.dtype or next((tensor.dtype.name for tensor in self.tensors), None)
        dtype = next((dtype for dtype in current_catalog().dtypes if dtype.name == name), None)
        if not dtype and vocabulary().operators[operator].has_dtype:
            raise ArgumentError(f"{operator} needs a dtype that the catalog has, not {name}")
        return {
            "layout": str(self.layout),
            "op": operator,
            "ranks": self._by_rank or [{}] * ranks,
            "count": min((t.size for t in own), default=0) if self.count is None else self.count,
            "dataType": dtype.code if dtype else 0,
            "elementBytes": dtype.bytes if dtype else 0,
            "reduceOp": int(self.reduction),
            "root": self.root,
            "coreLimit": min(self.core_limit or soc.cores, soc.cores),
            "spareCores": self.spare_cores,
            "servers": self.servers,
            "isGraphMode": self.graph_mode,
            "startsGraph": self.starts_graph,
            "isDeterministic": self.deterministic,
            "drivesNetworkCard": self.drives_network_card,
            "isFusable": self.fusable,
        }

    def _check_lengths(self, ranks: int) -> None:
        """The host reads an item for each rank, and cannot know how many there are."""
        lists = [self.inputs, self.outputs, self.messages, self.counters]
        lengths = {len(items) for items in (*lists, *self._counts().values()) if len(items)}
        lengths |= {len(row) for rows in self._counts().values() for row in rows}
        if lengths - {ranks}:
            raise ArgumentError(
                f"each list of a Collective needs an item for each of the {ranks} ranks, "
                f"and one has {max(lengths - {ranks})}"
            )

    def _counts(self) -> dict[str, Counts]:
        return {
            "sendCounts": self.send_counts,
            "sendDisplacements": self.send_displacements,
            "recvCounts": self.receive_counts,
            "recvDisplacements": self.receive_displacements,
        }

    @cached_property
    def _by_rank(self) -> list[Struct]:
        """Made once, since every rank's launch needs it."""
        columns: dict[str, Sequence[object]] = {
            "input": [tensor.addresses for tensor in self.inputs],
            "output": [tensor.addresses for tensor in self.outputs],
            **{key: [list(map(int, row)) for row in rows] for key, rows in self._counts().items()},
            "messages": [[item.fields() for item in batch] for batch in self.messages],
            "messageCount": list(map(len, self.messages)),
            "counters": [tensor.addresses.start for tensor in self.counters],
        }
        given = {key: column for key, column in columns.items() if column}
        return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]


@dataclass(frozen=True, slots=True)
class Tiled:
    """A call on one device, for which the host computes the tiling data."""

    layout: str
    tensors: Sequence[Tensor]  # In the layout's order.
    _: KW_ONLY
    block_factor: int = 0  # The elements for each block. 0 leaves that to the host.
    first_block: int = 0  # Earlier blocks are not run, which saves filling a huge tensor.

    def fields(self) -> Struct:
        if not self.tensors or not all(tensor.size for tensor in self.tensors):
            raise ArgumentError("a Tiled call needs tensors, and none may be empty")
        return {
            "layout": str(_layout(self.layout, collective=False)),
            "tensors": [tensor.addresses for tensor in self.tensors],
            "tensorCount": len(self.tensors),
            "elementBytes": self.tensors[0].dtype.itemsize,
            "blockFactor": self.block_factor,
            "firstBlock": self.first_block,
        }


def _layout(name: str, *, collective: bool) -> Layout:
    layouts = vocabulary().layouts
    suited = [key for key, layout in layouts.items() if layout.is_collective == collective]
    return layouts[_named("layout", name, suited)]


def _named(kind: str, name: str, choices: Collection[str]) -> str:
    if name not in choices:
        remedy = did_you_mean(name, choices, otherwise=f"use one of {', '.join(choices)}")
        raise ArgumentError(f'this call cannot have the {kind} "{name}"; {remedy}')
    return str(name)
