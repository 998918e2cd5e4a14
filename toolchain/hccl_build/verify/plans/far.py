"""Cases whose data lies past 4 GiB, where an offset of 32 bits wraps."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from hccl_build.catalog.model import Dtype, Entry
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
        dtypes = (dtype for dtype in entry.dtypes if _can_skip(entry, dtype))
        if scenarios := [scenario for dtype in dtypes for scenario in _far(planner, dtype)]:
            yield scenarios


def _can_skip(entry: Entry, dtype: Dtype) -> bool:
    if entry.layout.is_collective:  # all_to_all_vc has no displacements: its shares are packed.
        return entry.operator != entry.operator.base and entry.operator != "all_to_all_vc"
    return dtype.bytes >= 4  # The tiling data counts elements in an int32.


def _far(planner: Planner, dtype: Dtype) -> Iterable[Scenario]:
    far = partial(planner.unaligned, dtype, skipped=FAR_BYTES // dtype.bytes + 128)
    if not planner.entry.layout.is_collective:
        return [planner.on_one_device([far(300 * KIB)])]
    return planner.on(planner.host(3), [far(9 * KIB), far(70 * KIB, graph_mode=True)])
