"""Queues a barrier or the clearing of flags on every rank, and returns the buffers to check."""

import numpy as np

from hccl_build.verify import abi
from hccl_build.verify.buffers import Buffer
from hccl_build.verify.cases import MIB, Case
from hccl_build.verify.cluster import Cluster
from hccl_build.verify.values import Array


def queue_sync(cluster: Cluster, case: Case) -> list[Buffer]:
    """Every rank leaves a mark before the barrier, and must see all marks after it."""
    ranks = range(cluster.ranks)
    numbers = np.arange(1, cluster.ranks + 1, dtype=np.uint32)
    source = Buffer.holding("numbers", numbers)
    marks = Buffer("marks", cluster.ranks, numbers.dtype)
    marks.expect(0, numbers)
    dirt = Buffer.holding("dirt", np.ones(MIB, np.uint8))
    buffers = [source, marks, dirt]
    no_arguments = [abi.RankArguments() for _ in ranks]
    wipes = case.entry.operator == "clear_flags"
    for rank in ranks:
        area = cluster.flag_area(rank, case.graph_mode)
        flags = abi.Range(area.begin, area.begin + MIB)
        if wipes:
            cluster.copy(rank, flags, dirt.range())
        cluster.copy(rank, marks.range(rank, 1), source.range(rank, 1))
        cluster.call(rank, case, no_arguments, root=0)
        buffers.append(_snapshot(cluster, rank, "marks", marks.range(), numbers))
        if wipes:
            buffers.append(_snapshot(cluster, rank, "flags", flags, np.zeros(MIB, np.uint8)))
    return buffers


def _snapshot(cluster: Cluster, rank: int, name: str, source: abi.Range, expected: Array) -> Buffer:
    seen = Buffer(f"rank {rank}'s view of the {name}", len(expected), expected.dtype)
    seen.expect(0, expected)
    cluster.copy(rank, seen.range(), source)
    return seen
