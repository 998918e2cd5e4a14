"""Each rank's input and output for one collective, and the results that NumPy expects there."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.sim import Device, Tensor
from hccl_build.sim.tensors import Array
from hccl_build.verify.cases import Case, Placement, Reduction, Values
from hccl_build.verify.checks import oracle, values
from hccl_build.verify.checks.buffers import Buffer
from hccl_build.verify.checks.context import Context
from hccl_build.verify.checks.traffic import Traffic


@dataclass(frozen=True, slots=True)
class RankMemory:
    buffers: list[Buffer]  # The output, then the input unless the call is in place.
    input: Tensor
    output: Tensor


def fill_ranks(context: Context, dtype: Dtype, traffic: Traffic) -> list[RankMemory]:
    case, dice = context.case, context.dice
    ranks = range(len(traffic.counts))
    is_broadcast = case.entry.operator == "broadcast"
    inputs = [
        _input(case, dtype, case.count if is_broadcast else traffic.input_size(rank), ranks, dice)
        for rank in ranks
    ]

    @cache
    def reduced(first: int, count: int) -> Array:
        return oracle.fold(case.reduction, *(x[first : first + count] for x in inputs))

    def arrivals(rank: int) -> list[tuple[int, Array]]:
        if case.entry.operator.reduces:
            return [(0, reduced(traffic.send_offsets[0, rank], traffic.counts[0, rank]))]
        return [(traffic.receive_offsets[p, rank], traffic.sent(inputs, p, rank)) for p in ranks]

    return [
        _place(device, case, traffic, inputs[device.rank], arrivals(device.rank))
        for device in context.cluster
    ]


def _input(case: Case, dtype: Dtype, count: int, ranks: range, dice: np.random.Generator) -> Array:
    if not case.entry.operator.reduces:
        return values.any_bits(dtype, count, dice)
    if case.reduction is Reduction.SUM and case.values is not Values.INEXACT:
        numbers = values.summands(dtype, count, len(ranks), dice)
    else:
        numbers = values.operands(dtype, count, dice)
    return values.with_special_values(numbers, dice) if case.values is Values.SPECIAL else numbers


def _place(
    device: Device,
    case: Case,
    traffic: Traffic,
    sent: Array,
    arrivals: list[tuple[int, Array]],
) -> RankMemory:
    rank, element = device.rank, sent.dtype
    # Off the root, a reduce has an output too, which must stay as it is.
    received = max(traffic.output_size(rank), case.count * (case.entry.operator == "reduce"))
    placement = Placement.SAME if case.entry.operator == "broadcast" else case.placement
    input_at = output_at = 0
    if placement is Placement.APART:
        skipped = case.skipped * traffic.lists_sends, case.skipped * traffic.lists_receives
        source = Buffer(device, f"rank {rank} input", len(sent), element, skipped[0])
        target = Buffer(device, f"rank {rank} output", received, element, skipped[1])
        # As the window of this call, the input is the kernel's to use up. The model allows no more.
        source.is_scratch = case.graph_mode and case.entry.operator == "all_reduce"
    else:
        source = target = Buffer(device, f"rank {rank} buffer", max(len(sent), received), element)
        if placement is Placement.OWN_SHARE:
            input_at = rank * len(sent) if len(sent) < received else 0
            output_at = rank * received if received < len(sent) else 0
    source.put(input_at, sent)
    for offset, elements in arrivals:
        target.expect(output_at + offset, elements)
    return RankMemory(
        [target] if source is target else [target, source],
        source.part(input_at, len(sent)),
        target.part(output_at, received),
    )
