"""Queues one collective on every rank, and returns the buffers to check."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.verify import abi, replays
from hccl_build.verify.buffers import Buffer, Check
from hccl_build.verify.cases import BATCH_ITEMS, Case, Values
from hccl_build.verify.cluster import Cluster
from hccl_build.verify.findings import LaunchError
from hccl_build.verify.rank_memory import RankMemory, fill_ranks
from hccl_build.verify.traffic import Traffic, traffic_of
from hccl_build.verify.values import Array


def queue_collective(
    cluster: Cluster, case: Case, dtype: Dtype, dice: np.random.Generator
) -> Sequence[Check]:
    traffic = traffic_of(case, cluster.ranks, dice)
    memories = fill_ranks(case, dtype, traffic, dice)
    buffers = [buffer for memory in memories for buffer in memory.buffers]
    arguments = [_arguments(case, dtype, traffic, rank, own) for rank, own in enumerate(memories)]
    if case.counting:
        for rank, own in enumerate(arguments):
            counters = Buffer.holding(f"rank {rank} counters", np.array([10, 20, 1], np.int32))
            counters.expect(0, np.array([11, 21], np.int32))
            own.counters = counters.range().begin
            buffers.append(counters)

    callers = list(_callers(case, traffic))
    for rank, call, root in callers:
        _claim_input(cluster, case, rank, memories[rank])
        cluster.call(rank, call, arguments, root)
        _claim_input(cluster, case, rank, memories[rank])

    if case.values is Values.INEXACT:
        return [check for item in enumerate(memories) for check in replays.alike(cluster, *item)]
    if case.replayed:
        fresh = fill_ranks(case, dtype, traffic, dice)
        for rank, _, _ in callers:
            buffers += replays.with_fresh_contents(cluster, rank, memories[rank], fresh[rank])
    return buffers


def _claim_input(cluster: Cluster, case: Case, rank: int, memory: RankMemory) -> None:
    """In a graph, other operators write the input just before a call and reuse it just after."""
    if case.graph_mode and memory.input.begin != memory.input.end:
        cluster.copy(rank, memory.input, memory.input)


def _callers(case: Case, traffic: Traffic) -> Iterator[tuple[int, Case, int]]:
    """Each rank that takes part, with its entry and its root or peer."""
    if case.entry.operator not in ("send", "recv"):
        yield from ((rank, case, traffic.root) for rank in range(len(traffic.counts)))
        return
    for sender, receiver in np.argwhere(traffic.counts).tolist():
        yield sender, _counterpart(case, "send"), receiver
        yield receiver, _counterpart(case, "recv"), sender


def _counterpart(case: Case, operator: str) -> Case:
    if case.entry.operator == operator:
        return case
    if case.partner:
        return replace(case, kernel=case.partner.kernel, entry=case.partner.entry)
    raise LaunchError("cannot-launch", f"the catalog has no {operator} entry for this dtype")


def _arguments(
    case: Case, dtype: Dtype, traffic: Traffic, rank: int, memory: RankMemory
) -> abi.RankArguments:
    operator = case.entry.operator
    if operator == "batch_send_recv":
        messages = list(_messages(dtype, traffic, rank, memory))
        array = (abi.Message * len(messages))(*messages)
        return abi.RankArguments(messages=array, message_count=len(array))

    arguments = abi.RankArguments(input=memory.input, output=memory.output)
    if operator != operator.base and operator != "all_gather_v":
        arguments.send_counts = _u64s(traffic.counts[rank])
        arguments.send_displacements = _u64s(traffic.send_offsets[rank])
    if operator != operator.base and operator != "reduce_scatter_v":
        arguments.recv_counts = _u64s(traffic.counts[:, rank])
        arguments.recv_displacements = _u64s(traffic.receive_offsets[:, rank])
    return arguments


def _messages(
    dtype: Dtype, traffic: Traffic, rank: int, memory: RankMemory
) -> Iterator[abi.Message]:
    """Where the batch has room, a share travels as two messages, which must keep their order."""
    ranks = len(traffic.counts)
    parts = 2 if 4 * ranks <= BATCH_ITEMS else 1
    for is_receive, buffer, offsets, counts in (
        (False, memory.input, traffic.send_offsets[rank], traffic.counts[rank]),
        (True, memory.output, traffic.receive_offsets[:, rank], traffic.counts[:, rank]),
    ):
        for peer, (offset, count) in enumerate(zip(offsets.tolist(), counts.tolist(), strict=True)):
            cuts = [offset + count * part // parts for part in range(parts + 1)]
            for first, end in pairwise(buffer.begin + cut * dtype.bytes for cut in cuts):
                if first < end:
                    yield abi.Message(abi.Range(first, end), dtype.bytes, peer, is_receive)


def _u64s(numbers: Array) -> "ctypes.Array[ctypes.c_uint64]":
    return (ctypes.c_uint64 * len(numbers))(*numbers.tolist())
