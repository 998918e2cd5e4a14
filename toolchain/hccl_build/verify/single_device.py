"""Queues the kernels that run on one device. Each function returns the buffers to check."""

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.verify import abi, oracle, values
from hccl_build.verify.buffers import Buffer
from hccl_build.verify.cases import Case, Placement, Values
from hccl_build.verify.cluster import Cluster


def queue_elementwise(
    cluster: Cluster, case: Case, dtype: Dtype, dice: np.random.Generator
) -> list[Buffer]:
    first, second = (values.operands(dtype, case.count, dice) for _ in range(2))
    if case.values is Values.SPECIAL:
        first, second = (values.with_special_values(array, dice) for array in (first, second))
    x, y = Buffer.holding("x", first), Buffer.holding("y", second)
    is_apart = case.placement is Placement.APART
    result = Buffer("result", case.count, first.dtype) if is_apart else y
    result.expect(0, oracle.fold(case.entry.operator, first, second))
    cluster.elementwise(
        abi.ElementwiseCall(
            entry=cluster.runtime.entry_address(case.kernel, case.entry),
            x=x.range(),
            y=y.range(),
            result=result.range(),
            element_bytes=dtype.bytes,
            block_factor=case.block_factor,
            has_key_word=case.entry.layout == "elementwise_4word",
        )
    )
    return [result, x, y]


def queue_memset(cluster: Cluster, case: Case, dice: np.random.Generator) -> list[Buffer]:
    """Regions of all sorts, a few bytes apart. The last decides the block count."""
    sizes = [*dice.permutation([3, 32, 45, 255, 9001, 200_003]).tolist(), case.count]
    gaps = dice.integers(1, 40, len(sizes)).tolist()
    memory = Buffer("memory", sum(sizes) + sum(gaps), np.dtype(np.uint8))
    regions = []
    end = 0
    for size, gap in zip(sizes, gaps, strict=True):
        regions.append(memory.range(end + gap, size))
        memory.expect(end + gap, np.zeros(size, np.uint8))
        end += gap + size
    cluster.memset(cluster.runtime.entry_address(case.kernel, case.entry), regions)
    return [memory]
