"""The scenarios that every entry gets."""

from collections.abc import Iterator
from typing import Any

from hccl_build.catalog.model import Dtype, Entry
from hccl_build.verify.cases import KIB, MIB, Case, Placement, Reduction, Scenario, Values
from hccl_build.verify.plans.host_habits import is_collective
from hccl_build.verify.plans.planner import Planner

SAME, OWN_SHARE = Placement.SAME, Placement.OWN_SHARE

# By ranks: a size in bytes, or None for more than the window holds, and the traits of each call.
# At 800 KiB a 910_93 too passes its input as the window.
COLLECTIVE_CASES: dict[int, list[tuple[int | None, dict[str, Any]]]] = {
    2: [
        (0, {"placement": SAME}),
        (None, {"placement": OWN_SHARE, "core_limit": 6}),
        (800 * KIB, {"graph_mode": True, "placement": SAME, "core_limit": 6}),
    ],
    3: [
        (32, {"counting": True}),
        (70 * KIB, {"core_limit": 2, "placement": SAME, "across_servers": True}),
        (9 * KIB, {"graph_mode": True, "replayed": True, "spare_cores": 3, "core_limit": 7}),
        (66 * KIB, {"graph_mode": True, "placement": OWN_SHARE, "across_servers": True}),
    ],
    4: [
        (70 * KIB, {"graph_mode": True, "replayed": True, "core_limit": 8}),
        (5 * KIB, {"graph_mode": True, "placement": SAME, "deterministic": True, "core_limit": 12}),
        (100, {"graph_mode": True, "spare_cores": 5, "core_limit": 4}),
    ],
    8: [
        (0, {"core_limit": 16}),
        (17 * KIB, {"core_limit": 3, "deterministic": True}),
    ],
}
# Around a 32-byte unit, and around the step from one block to many.
ELEMENTWISE_COUNTS = (1, 3, 31, 32, 33, 1023, 1025, 4099, 70_001)
MEMSET_SIZES = (1, 31, 33, 5000, 3 * MIB + 5)


def quick_scenarios(planner: Planner) -> Iterator[Scenario]:
    entry = planner.entry
    if entry.layout == "memset":
        yield planner.scenario(1, [planner.case(None, count=size) for size in MEMSET_SIZES])
    elif not entry.operator.has_dtype:
        for ranks in COLLECTIVE_CASES:
            modes = (False, True, False, False)
            yield planner.scenario(ranks, [planner.case(None, graph_mode=mode) for mode in modes])
    else:
        for dtype in entry.dtypes:
            if is_collective(entry):
                yield from _collective_scenarios(planner, dtype)
            else:
                yield planner.scenario(1, _elementwise_cases(planner, dtype))


def _collective_scenarios(planner: Planner, dtype: Dtype) -> Iterator[Scenario]:
    beyond = _more_than_the_window(planner.entry)
    for ranks, shapes in COLLECTIVE_CASES.items():
        cases = [
            planner.awkward(dtype, beyond if size is None else size, **traits)
            for size, traits in shapes
        ]
        yield planner.scenario(ranks, cases)
    if _must_be_repeatable(planner.entry) and dtype.is_float:
        traits = {"reduction": Reduction.SUM, "values": Values.INEXACT, "deterministic": True}
        yield planner.scenario(4, [planner.awkward(dtype, 2 * KIB, core_limit=8, **traits)])


def _must_be_repeatable(entry: Entry) -> bool:
    """The 950 always is. Elsewhere a superkernel has no way to be asked for it."""
    cannot_be_asked = entry.layout in ("superkernel_server", "superkernel_crossnode")
    return entry.operator.reduces and (entry.deterministic or not cannot_be_asked)


def _more_than_the_window(entry: Entry) -> int:
    if (entry.layout, entry.operator) == ("server", "all_reduce"):
        return 16 * MIB  # Below this, the host passes a window that is larger still.
    return MIB if entry.operator.base == "all_to_all" else 2 * MIB


def _elementwise_cases(planner: Planner, dtype: Dtype) -> list[Case]:
    several_tiles = 300 * KIB // dtype.bytes + 3
    return [
        *(planner.case(dtype, count=count) for count in ELEMENTWISE_COUNTS),
        *(planner.case(dtype, count=count, placement=SAME) for count in (2, 45, 4099)),
        planner.case(
            dtype, count=several_tiles, block_factor=several_tiles // 2 + 1, placement=SAME
        ),
        # The host's rounding is not known for every type, so here is none, and a last block of one.
        planner.case(dtype, count=7 * 37 + 1, block_factor=37),
    ]
