"""The ranks and the counts of a user's case."""

from hccl_build.catalog.vocabulary import Operator
from hccl_build.toml_tables import TableError
from hccl_build.verify.cases import BATCH_ITEMS
from hccl_build.verify.plans.case_schema import CaseTable, RegularTopology

Matrix = tuple[tuple[int, ...], ...]


def ranks_and_servers(table: CaseTable) -> tuple[int, int]:
    topology = table.topology
    if isinstance(topology, RegularTopology):
        servers = topology.pods * topology.servers
        return servers * topology.devices, servers
    devices = [server for pod in topology for server in pod]
    if not devices or not all(server and len(set(server)) == len(server) for server in devices):
        raise TableError(
            "bad-key",
            "the topology has an empty server, or one that lists a device twice",
            "list the device ids of each server of each super-pod, as in [[[0, 1], [0, 1]]]",
        )
    return sum(map(len, devices)), len(devices)


def read_counts(table: CaseTable, operator: Operator, ranks: int) -> tuple[int, Matrix | None]:
    """The largest count and, where they differ, all counts by sender and receiver."""
    if table.root >= ranks:
        raise TableError("bad-key", f"root is not one of the {ranks} ranks", "count from 0")
    if operator == operator.base and operator != "batch_send_recv":
        if not table.count or table.counts is not None:
            raise TableError("bad-key", "this operator takes one count", "give count, from 1 up")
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
            )


def _pair(table: CaseTable, count: int, ranks: int) -> Matrix:
    pair = (table.src_rank, table.dst_rank)
    if max(pair) >= ranks or table.src_rank == table.dst_rank:
        raise TableError(
            "bad-key", f"src_rank and dst_rank are not two of the {ranks} ranks", "count from 0"
        )
    return tuple(tuple(count * ((i, j) == pair) for j in range(ranks)) for i in range(ranks))


def _matrix(table: CaseTable, operator: Operator, ranks: int) -> Matrix:
    items = table.counts or []
    numbers = tuple(item for item in items if isinstance(item, int))
    rows = tuple(tuple(item) for item in items if isinstance(item, list) and len(item) == ranks)
    is_flat = operator in ("all_gather_v", "reduce_scatter_v")
    if table.count is not None or not len(items) == len(numbers if is_flat else rows) == ranks:
        shape = "a count for each rank" if is_flat else "a row of counts for each sender"
        raise TableError(
            "bad-key", f"this operator takes {shape}", f"give counts, for {ranks} ranks"
        )
    if operator == "all_gather_v":
        return tuple((number,) * ranks for number in numbers)
    return (numbers,) * ranks if is_flat else rows
