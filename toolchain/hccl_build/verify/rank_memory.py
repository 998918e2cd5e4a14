"""Each rank's input and output for one collective, and the results that NumPy expects there."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.verify import abi, oracle, values
from hccl_build.verify.buffers import Buffer
from hccl_build.verify.cases import Case, Placement, Reduction, Values
from hccl_build.verify.traffic import Traffic
from hccl_build.verify.values import Array


@dataclass(frozen=True, slots=True)
class RankMemory:
    buffers: list[Buffer]  # One if the call is in place.
    input: abi.Range
    output: abi.Range


def fill_ranks(
    case: Case, dtype: Dtype, traffic: Traffic, dice: np.random.Generator
) -> list[RankMemory]:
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

    placement = Placement.SAME if is_broadcast else case.placement
    # Off the root, a reduce has an output too, which must stay as it is.
    least_output = case.count if case.entry.operator == "reduce" else 0
    return [
        _place(
            rank,
            inputs[rank],
            max(traffic.output_size(rank), least_output),
            arrivals(rank),
            placement,
        )
        for rank in ranks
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
    rank: int, sent: Array, received: int, arrivals: list[tuple[int, Array]], placement: Placement
) -> RankMemory:
    input_at = output_at = 0
    if placement is Placement.APART:
        source = Buffer(f"rank {rank} input", len(sent), sent.dtype)
        target = Buffer(f"rank {rank} output", received, sent.dtype)
    else:
        source = target = Buffer(f"rank {rank} buffer", max(len(sent), received), sent.dtype)
        if placement is Placement.OWN_SHARE:
            input_at = rank * len(sent) if len(sent) < received else 0
            output_at = rank * received if received < len(sent) else 0
    source.put(input_at, sent)
    for offset, elements in arrivals:
        target.expect(output_at + offset, elements)
    return RankMemory(
        [target] if source is target else [target, source],
        source.range(input_at, len(sent)),
        target.range(output_at, received),
    )
