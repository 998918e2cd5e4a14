"""A case as a user writes it, in the terms of the vendor's algorithm checker."""

from collections import Counter
from typing import Annotated, TypeAlias

from msgspec import Meta

from hccl_build.catalog.vocabulary import Operator
from hccl_build.toml_tables import Table, TableError
from hccl_build.verify.cases import BATCH_ITEMS

FORMAT = 1

Count: TypeAlias = Annotated[int, Meta(ge=0)]
Positive: TypeAlias = Annotated[int, Meta(ge=1, le=1 << 20)]
Matrix: TypeAlias = tuple[tuple[int, ...], ...]

IS_GRAPH_MODE = {"OPBASE": False, "OFFLOAD": True}


class RegularTopology(Table, frozen=True):
    devices: Positive  # In a server.
    servers: Positive = 1  # In a super-pod.
    pods: Positive = 1


class CaseTable(Table, frozen=True):
    operator: str
    dtype: str
    device_type: str
    topology: RegularTopology | list[list[list[Count]]] | None = None  # Element-wise needs none.
    count: Count | None = None
    counts: list[Count | list[Count]] | None = None
    reduction: str = "SUM"
    mode: str = "OPBASE"
    root: Count = 0
    src_rank: Count = 0
    dst_rank: Count = 1
    core_limit: Positive | None = None
    deterministic: bool = False
    in_place: bool = False
    buffer_size: Annotated[int, Meta(ge=1, le=1 << 16)] = 200
    repeat: Annotated[int, Meta(ge=1, le=10_000)] = 1


class CaseFile(Table, frozen=True):
    case: list[dict[str, object]]


def devices_by_server(table: CaseTable) -> Counter[int]:
    """How many servers have each number of devices."""
    topology = RegularTopology(1) if table.topology is None else table.topology
    if isinstance(topology, RegularTopology):
        return Counter({topology.devices: topology.pods * topology.servers})
    devices = [server for pod in topology for server in pod]
    if not devices or not all(server and len(set(server)) == len(server) for server in devices):
        raise TableError(
            "bad-key",
            "the topology has an empty server, or one that lists a device twice",
            "list the device ids of each server of each super-pod, as in [[[0, 1], [0, 1]]]",
            at=("topology",),
        )
    return Counter(map(len, devices))


def read_counts(table: CaseTable, operator: Operator, ranks: int) -> tuple[int, Matrix | None]:
    """The largest count and, where they differ, all counts by sender and receiver."""
    if table.root >= ranks:
        message = f"root is not one of the {ranks} ranks"
        raise TableError("bad-key", message, "count from 0", at=("root",))
    if operator == operator.base and operator != "batch_send_recv":
        if not table.count or table.counts is not None:
            message, key = "this operator takes one count", "counts" if table.counts else "count"
            raise TableError("bad-key", message, "give count, from 1 up", at=(key,))
        return table.count, _pair(table, table.count, ranks) if operator.is_point_to_point else None
    matrix = _matrix(table, operator, ranks)
    if operator == "batch_send_recv":
        _check_batches(matrix)
    return max(map(max, matrix)), matrix


def _check_batches(matrix: Matrix) -> None:
    for rank, sent in enumerate(matrix):
        if sum(map(bool, [*sent, *(row[rank] for row in matrix)])) > BATCH_ITEMS:
            raise TableError(
                "too-large",
                f"rank {rank} has more than the {BATCH_ITEMS} sends and receives of one batch",
                "set more of the counts to 0",
                at=("counts",),
            )


def _pair(table: CaseTable, count: int, ranks: int) -> Matrix:
    pair = (table.src_rank, table.dst_rank)
    if max(pair) >= ranks or table.src_rank == table.dst_rank:
        message = f"src_rank and dst_rank are not two of the {ranks} ranks"
        key = "src_rank" if table.src_rank >= ranks else "dst_rank"
        raise TableError("bad-key", message, "count from 0", at=(key,))
    return tuple(tuple(count * ((i, j) == pair) for j in range(ranks)) for i in range(ranks))


def _matrix(table: CaseTable, operator: Operator, ranks: int) -> Matrix:
    items = table.counts or []
    numbers = tuple(item for item in items if isinstance(item, int))
    rows = tuple(tuple(item) for item in items if isinstance(item, list) and len(item) == ranks)
    is_flat = operator in ("all_gather_v", "reduce_scatter_v")
    if table.count is not None or not len(items) == len(numbers if is_flat else rows) == ranks:
        shape = "a count for each rank" if is_flat else "a row of counts for each sender"
        remedy, key = f"give counts, for {ranks} ranks", "count" if table.count else "counts"
        raise TableError("bad-key", f"this operator takes {shape}", remedy, at=(key,))
    if operator == "all_gather_v":
        return tuple((number,) * ranks for number in numbers)
    return (numbers,) * ranks if is_flat else rows
