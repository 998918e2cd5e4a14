"""Cases whose data lies past 4 GiB, where an offset of 32 bits wraps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from hccl_build.catalog.model import Dtype
from hccl_build.verify.cases import KIB, Case, Scenario
from hccl_build.verify.plans.host_constraints import HostRules
from hccl_build.verify.plans.planner import Planner

FAR_BYTES = 1 << 32


def far_scenarios(
    rules: HostRules, subjects: Sequence[Case], seed: int
) -> Iterator[list[Scenario]]:
    """The memory before the data is never touched, so these cost no more than small cases."""
    for subject in subjects:
        entry, planner = subject.entry, Planner(rules, subject, (seed, "far"))
        plan = _with_displacements if entry.layout.is_collective else _last_block
        if scenarios := [scenario for dtype in entry.dtypes for scenario in plan(planner, dtype)]:
            yield scenarios


def _with_displacements(planner: Planner, dtype: Dtype) -> Iterator[Scenario]:
    """all_to_all_vc has none: its shares are packed, so only 4 GiB of data would get there."""
    operator = planner.entry.operator
    if operator not in (operator.base, "all_to_all_vc"):
        far = partial(planner.unaligned, dtype, skipped=FAR_BYTES // dtype.bytes + 3)
        yield from planner.on(planner.host(3), [far(9 * KIB), far(70 * KIB, graph_mode=True)])


def _last_block(planner: Planner, dtype: Dtype) -> Iterator[Scenario]:
    """The tiling data counts in an int32, so two-byte types get only past 2 GiB."""
    scenario = planner.on_one_device([])
    earlier = scenario.soc.cores - 1
    if earlier and dtype.bytes > 1:
        factor = (min(FAR_BYTES // dtype.bytes, 1 << 30) // earlier // 128 + 1) * 128
        case = planner.unaligned(dtype, 300 * KIB, block_factor=factor, skipped=earlier * factor)
        yield replace(scenario, cases=(case,))
