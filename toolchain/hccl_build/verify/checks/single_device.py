"""Queues the kernels that run on one device."""

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.sim import Tiled
from hccl_build.verify.cases import Placement, Values
from hccl_build.verify.checks import oracle, values
from hccl_build.verify.checks.buffers import Buffer
from hccl_build.verify.checks.context import Context

# Longer operands repeat, to save memory. It is a prime, so that an offset that wraps still shows.
_PERIOD = 1_048_573


def queue_elementwise(context: Context, dtype: Dtype) -> list[Buffer]:
    """Skipped elements are the shares of the first blocks, which are not run."""
    case, device, dice = context.case, context.cluster[0], context.dice
    first, second = (values.operands(dtype, min(case.count, _PERIOD), dice) for _ in range(2))
    if case.values is Values.SPECIAL:
        first, second = (values.with_special_values(array, dice) for array in (first, second))
    right = oracle.fold(case.entry.operator, first, second)
    names = ("x", "y", "result") if case.placement is Placement.APART else ("x", "y")
    buffers = [Buffer(device, name, case.count, first.dtype, case.skipped) for name in names]
    x, y, result = buffers[0], buffers[1], buffers[-1]
    for at in range(0, case.count, _PERIOD):
        x.put(at, first[: case.count - at])
        y.put(at, second[: case.count - at])
        result.expect(at, right[: case.count - at])
    call = Tiled(
        case.entry.layout,
        [x.whole, y.whole, result.whole],
        block_factor=case.block_factor,
        first_block=case.skipped // case.block_factor if case.skipped else 0,
    )
    device.launch(context.entry_point(), call)
    return buffers[::-1]


def queue_memset(context: Context) -> list[Buffer]:
    """Regions of all sorts, a few bytes apart. The last decides the block count."""
    case, device, dice = context.case, context.cluster[0], context.dice
    sizes = [*dice.permutation([3, 32, 45, 255, 9001, 200_003]).tolist(), case.count]
    gaps = dice.integers(1, 40, len(sizes)).tolist()
    memory = Buffer(device, "memory", sum(sizes) + sum(gaps), np.dtype(np.uint8))
    regions = []
    end = 0
    for size, gap in zip(sizes, gaps, strict=True):
        regions.append(memory.part(end + gap, size))
        memory.expect(end + gap, np.zeros(size, np.uint8))
        end += gap + size
    device.launch(context.entry_point(), Tiled(case.entry.layout, regions))
    return [memory]
