"""Queues one collective on every rank."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.sim import Collective, Device, EntryPoint, Message
from hccl_build.verify.cases import BATCH_ITEMS, Case, Values
from hccl_build.verify.checks import replays
from hccl_build.verify.checks.buffers import Buffer, Expectation
from hccl_build.verify.checks.context import Context, cannot_launch, host_call
from hccl_build.verify.checks.rank_memory import RankMemory, fill_ranks
from hccl_build.verify.checks.traffic import Traffic, traffic_of


def queue_collective(context: Context, dtype: Dtype) -> Sequence[Expectation]:
    case, cluster = context.case, context.cluster
    traffic = traffic_of(case, len(cluster), context.dice)
    memories = fill_ranks(context, dtype, traffic)
    counters = [_counters(device) for device in cluster if case.counting]
    buffers = [*(buffer for memory in memories for buffer in memory.buffers), *counters]
    call = replace(
        _with_memory(case, traffic, memories),
        root=traffic.root,
        counters=[buffer.tensor for buffer in counters],
    )

    callers = list(_callers(context, call, traffic))
    for rank, entry, own_call in callers:
        _claim_input(cluster[rank], case, memories[rank])
        cluster[rank].launch(entry, own_call)
        _claim_input(cluster[rank], case, memories[rank])

    if case.values is Values.INEXACT:
        return [
            expectation
            for rank, entry, own_call in callers
            for expectation in replays.alike(
                memories[rank], partial(cluster[rank].launch, entry, own_call)
            )
        ]
    if case.replayed:
        fresh = fill_ranks(context, dtype, traffic)
        for rank, _, _ in callers:
            buffers += replays.with_fresh_contents(memories[rank], fresh[rank])
    return buffers


def _counters(device: Device) -> Buffer:
    name = f"rank {device.rank} counters"
    counters = Buffer.holding(device, name, np.array([10, 20, 1], np.int32))
    counters.expect(0, np.array([11, 21], np.int32))
    return counters


def _claim_input(device: Device, case: Case, memory: RankMemory) -> None:
    """In a graph, other operators write the input just before a call and reuse it just after."""
    if case.graph_mode and not case.is_alone and memory.input.size:
        device.copy(memory.input, memory.input)


def _callers(
    context: Context, call: Collective, traffic: Traffic
) -> Iterator[tuple[int, EntryPoint, Collective]]:
    """Each rank that takes part, with its entry and its call."""
    case, entry = context.case, context.entry_point()
    if case.entry.operator not in ("send", "recv"):
        yield from ((rank, entry, call) for rank in range(len(traffic.counts)))
        return
    if not case.partner:
        raise cannot_launch("the catalog has no entry for the other end, with this dtype")
    other = context.objects.entry_point(case.partner.kernel, case.partner.entry)
    send, receive = (entry, other) if case.entry.operator == "send" else (other, entry)
    for sender, receiver in np.argwhere(traffic.counts).tolist():
        yield sender, send, replace(call, operator="send", root=receiver)
        yield receiver, receive, replace(call, operator="recv", root=sender)


def _with_memory(case: Case, traffic: Traffic, memories: Sequence[RankMemory]) -> Collective:
    call = host_call(case)
    if case.entry.operator == "batch_send_recv":
        batches = [list(_messages(traffic, rank, own)) for rank, own in enumerate(memories)]
        return replace(call, messages=batches)

    inputs, outputs = [own.input for own in memories], [own.output for own in memories]
    if traffic.lists_sends:
        inputs = [own.buffers[-1].whole for own in memories]
        displacements = (traffic.send_offsets + case.skipped).tolist()
        call = replace(call, send_counts=traffic.counts.tolist(), send_displacements=displacements)
    if traffic.lists_receives:
        outputs = [own.buffers[0].whole for own in memories]
        displacements = (traffic.receive_offsets + case.skipped).T.tolist()
        counts = traffic.counts.T.tolist()
        call = replace(call, receive_counts=counts, receive_displacements=displacements)
    return replace(call, inputs=inputs, outputs=outputs)


def _messages(traffic: Traffic, rank: int, memory: RankMemory) -> Iterator[Message]:
    """Where the batch has room, a share travels as two messages, which must keep their order."""
    parts = 2 if 4 * len(traffic.counts) <= BATCH_ITEMS else 1
    for is_receive, tensor, offsets, counts in (
        (False, memory.input, traffic.send_offsets[rank], traffic.counts[rank]),
        (True, memory.output, traffic.receive_offsets[:, rank], traffic.counts[:, rank]),
    ):
        for peer, (offset, count) in enumerate(zip(offsets.tolist(), counts.tolist(), strict=True)):
            for first, end in pairwise(offset + count * part // parts for part in range(parts + 1)):
                if first < end:
                    yield Message(tensor[first:end], peer, is_receive)
