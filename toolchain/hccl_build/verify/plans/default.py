"""The scenarios of every run: those for each entry, and those that mix entries."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from hccl_build.catalog.model import Dtype, Soc
from hccl_build.verify.cases import KIB, LAST_TAG, MIB, Case, Placement, Reduction, Scenario, Values
from hccl_build.verify.plans.host_constraints import Host, HostRules, is_910b
from hccl_build.verify.plans.planner import Planner, scenarios_on, shuffle_key

SAME, OWN_SHARE = Placement.SAME, Placement.OWN_SHARE
Shapes = list[tuple[int, dict[str, Any]]]  # A size in bytes, and the traits, for each call.

# Up to 32 KiB for each block, our kernels take a shorter way. The calls of 100 KiB are past that.
BY_RANKS: dict[int, Shapes] = {
    2: [
        (0, {"placement": SAME}),
        (800 * KIB, {"graph_mode": True, "placement": SAME, "core_limit": 6}),
    ],
    3: [
        (32, {"counting": True}),
        (100 * KIB, {"core_limit": 2, "placement": SAME}),
        (9 * KIB, {"graph_mode": True, "replayed": True, "spare_cores": 3, "core_limit": 7}),
        (100 * KIB, {"graph_mode": True, "placement": OWN_SHARE, "core_limit": 3}),
    ],
    4: [
        (66 * KIB, {"graph_mode": True, "replayed": True, "core_limit": 8}),
        (5 * KIB, {"graph_mode": True, "placement": SAME, "deterministic": True, "core_limit": 12}),
        (100, {"graph_mode": True, "spare_cores": 5, "core_limit": 4}),
    ],
    8: [
        (0, {"core_limit": 16}),
        (17 * KIB, {"core_limit": 3, "deterministic": True}),
    ],
}
# By servers and devices. Only a power of two of servers gets the 910B's small all-reduce.
BY_TOPOLOGY: dict[tuple[int, int], Shapes] = {
    (2, 3): [
        (0, {"counting": True}),
        (26 * KIB, {"placement": OWN_SHARE, "core_limit": 2}),
        (600, {"graph_mode": True, "replayed": True}),
    ],
    (3, 2): [
        (100, {}),
        (18 * KIB, {"graph_mode": True, "placement": SAME}),
    ],
}
# With a larger window than this, one entry of an object stands for all its dtypes.
CHEAP_WINDOW_BYTES = 2 * MIB
# Around a 32-byte unit, and around the step from one block to many.
ELEMENTWISE_COUNTS = (1, 3, 31, 32, 33, 1023, 1025, 4099, 70_001)
MEMSET_SIZES = (1, 31, 33, 5000, 3 * MIB + 5)
MIXED_SIZES = (0, 300, 9 * KIB, 66 * KIB)
MIXED_CORE_LIMITS = (2, 5, 16, 24)


def scenarios_for_entry(planner: Planner, *, stands_for_object: bool) -> Iterator[Scenario]:
    entry = planner.entry
    if entry.layout == "memset":
        yield planner.on_one_device(planner.case(None, count=size) for size in MEMSET_SIZES)
    elif not entry.operator.has_dtype:
        yield from _sync_scenarios(planner)
    elif not entry.layout.is_collective:
        for dtype in entry.dtypes:
            yield planner.on_one_device(_elementwise_cases(planner, dtype))
    else:
        for dtype in entry.dtypes:
            yield from _collective_scenarios(planner, dtype, stands_for_object)
            yield from _across_servers(planner, dtype)


def _sync_scenarios(planner: Planner) -> Iterator[Scenario]:
    """The host launches the barrier only between servers, and the clearing only within one."""
    cases = [planner.case(None, graph_mode=mode) for mode in (False, True, False, False)]
    for ranks in BY_RANKS:
        servers = (2 if ranks % 2 == 0 else ranks) if planner.entry.operator == "barrier" else 1
        for device_type in planner.device_types:
            yield from planner.on(planner.host(ranks, planner.soc(device_type), servers), cases)


def _collective_scenarios(planner: Planner, dtype: Dtype, any_window: bool) -> Iterator[Scenario]:
    for ranks, shapes in BY_RANKS.items():
        host = planner.host(ranks)
        cases = [planner.unaligned(dtype, size, **traits) for size, traits in shapes]
        if ranks == 2:
            size = host.more_than_the_window(host.complete(planner.case(dtype)))
            size = size if any_window or size <= CHEAP_WINDOW_BYTES else MIB
            cases.insert(1, planner.unaligned(dtype, size, placement=OWN_SHARE, core_limit=6))
        yield from planner.on(host, cases)

    if planner.entry.operator.reduces and dtype.is_float:
        traits = {"reduction": Reduction.SUM, "values": Values.INEXACT, "deterministic": True}
        case = planner.unaligned(dtype, 2 * KIB, core_limit=8, **traits)
        for host in (planner.host(4, planner.soc(kind)) for kind in planner.device_types):
            if host.is_repeatable(host.complete(case)):
                yield from planner.on(host, [case])


def _across_servers(planner: Planner, dtype: Dtype) -> Iterator[Scenario]:
    for soc in map(planner.soc, planner.device_types):
        for card in planner.card_choices(soc):
            for (servers, devices), shapes in BY_TOPOLOGY.items():
                cases = [
                    planner.unaligned(dtype, size, drives_network_card=card, **traits)
                    for size, traits in shapes
                ]
                host = planner.host(servers * devices, soc, servers)
                yield from planner.on(host, cases, first_tag=LAST_TAG)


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


def mixtures(rules: HostRules, subjects: Sequence[Case], seed: object) -> Iterator[list[Scenario]]:
    """Different collectives, sizes and block counts on one flag area, across the tag's wrap.

    There is a list for each kind of host, with one entry of each layout and operator.
    """
    by_host: dict[tuple[str, int], dict[tuple[str, str], Case]] = defaultdict(dict)
    chips: dict[tuple[str, int], Soc] = {}
    for subject in sorted(subjects, key=lambda subject: shuffle_key(subject, seed)):
        entry = subject.entry
        for soc in entry.socs if entry.layout.is_collective else ():
            kind = (subject.kernel.block, soc.device_type)
            by_host[kind].setdefault((entry.layout, entry.operator), subject)
            chips.setdefault(kind, soc)

    for kind, chosen in sorted(by_host.items()):
        if sum(case.entry.operator.has_dtype for case in chosen.values()) > 1:
            yield list(_mixed(rules, chips[kind], chosen, random.Random(f"{seed} {kind}")))


def sync_entries(chosen: Mapping[tuple[str, str], Case]) -> dict[str, Case | None]:
    """The fields that make a scenario's host hcomm 9.1. Without them it is 9.2."""
    return {
        "clear_flags": chosen.get(("server", "clear_flags")),
        "rdma_barrier": chosen.get(("server", "barrier")),
    }


def _mixed(
    rules: HostRules, soc: Soc, chosen: Mapping[tuple[str, str], Case], rng: random.Random
) -> Iterator[Scenario]:
    def varied(case: Case, **traits: Any) -> Case:
        dtype = rng.choice(case.entry.dtypes)
        return replace(
            case,
            dtype=dtype,
            count=rng.choice(MIXED_SIZES) // dtype.bytes + 1,
            reduction=rng.choice(list(Reduction)),
            core_limit=rng.choice(MIXED_CORE_LIMITS),
            **traits,
        )

    in_9_2 = [case for case in chosen.values() if case.entry.operator.has_dtype]
    in_9_1 = [case for case in in_9_2 if case is not chosen.get(("crossnode", "broadcast"))]
    for ranks, graph_mode, collectives, sync in (
        (2, True, in_9_1, sync_entries(chosen)),
        (3, False, in_9_1, sync_entries(chosen)),
        (4, True, in_9_2, {}),
        (8, False, in_9_2, {}),
    ):
        calls = rng.sample(2 * collectives, 2 * len(collectives))
        cases = [varied(case, graph_mode=graph_mode) for case in calls]
        host = Host(rules, soc, ranks)
        yield from scenarios_on(host, cases, rng.getrandbits(64), first_tag=LAST_TAG - 2, **sync)

    # Across 910B servers, each operator has its turn at the last tag.
    staged = [case for case in in_9_1 if case.entry.across_servers and is_910b(soc)]
    for turn, first in enumerate(staged):
        for card in (False, True) if first.entry.operator == "all_to_all" else (False,):
            cases = [
                varied(case, drives_network_card=card and case is first)
                for case in (*staged[turn:], *staged[: turn + 1])
            ]
            host, seed = Host(rules, soc, ranks=4, servers=2), rng.getrandbits(64)
            yield from scenarios_on(host, cases, seed, first_tag=LAST_TAG, **sync_entries(chosen))
