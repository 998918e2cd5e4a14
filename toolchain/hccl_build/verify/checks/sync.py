"""Queues a barrier, or the clearing of flags, on every rank."""

import numpy as np

from hccl_build.sim import Device, Tensor
from hccl_build.sim.tensors import Array
from hccl_build.verify.cases import MIB
from hccl_build.verify.checks.buffers import Buffer
from hccl_build.verify.checks.context import Context, host_call


def queue_sync(context: Context) -> list[Buffer]:
    """Every rank leaves a mark before the barrier, and must see all marks after it."""
    case, cluster = context.case, context.cluster
    numbers = np.arange(1, len(cluster) + 1, dtype=np.uint32)
    source = Buffer.holding(cluster[0], "numbers", numbers)
    marks = Buffer.holding(cluster[0], "marks", np.zeros_like(numbers))
    marks.expect(0, numbers)
    dirt = Buffer.holding(cluster[0], "dirt", np.ones(MIB, np.uint8))
    buffers = [source, marks, dirt]
    wipes = case.entry.operator == "clear_flags"
    for device in cluster:
        flags = device.flag_area(graph_mode=case.graph_mode)[:MIB]
        if wipes:
            device.copy(flags, dirt.tensor)
        device.copy(marks.part(device.rank, 1), source.part(device.rank, 1))
        device.launch(context.entry_point(), host_call(case))
        buffers.append(_snapshot(device, "marks", marks.tensor, numbers))
        if wipes:
            buffers.append(_snapshot(device, "flags", flags, np.zeros(MIB, np.uint8)))
    return buffers


def _snapshot(device: Device, name: str, source: Tensor | range, expected: Array) -> Buffer:
    seen = Buffer(device, f"rank {device.rank}'s view of the {name}", len(expected), expected.dtype)
    seen.expect(0, expected)
    device.copy(seen.tensor, source)
    return seen
