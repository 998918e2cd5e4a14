"""The scenarios that `--full` adds."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from hccl_build.catalog.model import Dtype, Soc
from hccl_build.verify.cases import KIB, LAST_TAG, Placement, Scenario, Values
from hccl_build.verify.plans.host_constraints import Host, is_910b
from hccl_build.verify.plans.planner import Planner

SCHEDULES = 12
RANKS = range(2, 17)
MORE_RANKS_THAN_BLOCKS = 66  # Also more than our barrier reaches in one pass.
MESH_RANKS = 64
# Checking takes time with the cube of the ranks, so these stand for all of hccl's entries.
MOST_RANKS: dict[tuple[str, str, str], int] = {
    ("950", "mesh_v2", "all_gather"): 512,
    ("950", "mesh_v2_v256", "all_to_all_v"): 256,
}
SERVERS, DEVICES = (1, 2, 3, 4), (1, 3, 8)
# Where our kernels and the vendor's change their algorithm. The hosts' own sizes are asked for.
KERNEL_THRESHOLDS = (64 * KIB, 190 * KIB)


def scenarios_for_every_entry(planner: Planner) -> Iterator[Scenario]:
    entry = planner.entry
    is_collective = entry.layout.is_collective
    for dtype in entry.dtypes if entry.operator.has_dtype else ():
        computes = entry.operator.reduces or not is_collective
        # The older architectures do not document their special values.
        if computes and dtype.is_float and planner.subject.kernel.architecture.cce_aicore >= 220:
            cases = [planner.unaligned(dtype, 9 * KIB, values=Values.SPECIAL) for _ in range(3)]
            if is_collective:
                yield from planner.on(planner.host(3), cases)
            else:
                yield planner.on_one_device(cases)
    for _ in range(SCHEDULES if is_collective and entry.operator.has_dtype else 0):
        host = planner.host(planner.random.randint(2, 6))
        yield from _random_calls(planner, planner.random.choice(entry.dtypes), host)


def scenarios_for_one_of_a_kind(planner: Planner, soc: Soc) -> Iterator[Scenario]:
    """These test an algorithm, so one entry stands for all dtypes."""
    dtype = planner.random.choice(planner.entry.dtypes)
    for ranks in RANKS:
        yield from _random_calls(planner, dtype, planner.host(ranks, soc))
    yield from _many_ranks(planner, dtype, soc)
    yield from _around_thresholds(planner, dtype, planner.host(2, soc))
    if planner.entry.operator in ("all_to_all_v", "all_to_all_vc"):
        nothing = [planner.case(dtype, graph_mode=mode) for mode in (False, True)]
        yield from planner.on(planner.host(3, soc), nothing)
    yield from _past_the_wrap(planner, dtype, planner.host(2, soc))

    for card in planner.card_choices(soc):
        for servers, devices in product(SERVERS, DEVICES):
            host = planner.host(servers * devices, soc, servers)
            yield from _random_calls(planner, dtype, host, card)
        for servers in (2, 3):
            yield from _around_thresholds(
                planner, dtype, planner.host(2 * servers, soc, servers), card
            )
        yield from _past_the_wrap(planner, dtype, planner.host(4, soc, servers=2), card)


def _random_calls(
    planner: Planner, dtype: Dtype, host: Host, card: bool = False
) -> Iterator[Scenario]:
    rng = planner.random
    graph_mode = rng.random() < 0.5
    cases = [
        planner.unaligned(
            dtype,
            rng.choice((0, 31, 600, 9 * KIB, 66 * KIB)),
            graph_mode=graph_mode,
            placement=rng.choice(list(Placement)),
            deterministic=rng.random() < 0.2,
            drives_network_card=card,
            replayed=rng.random() < 0.3,
            core_limit=rng.randint(1, 24),
            spare_cores=rng.randint(0, 4),
        )
        for _ in range(3)
    ]
    return planner.on(host, cases)


def _many_ranks(planner: Planner, dtype: Dtype, soc: Soc) -> Iterator[Scenario]:
    if is_910b(soc):
        return
    entry, small = planner.entry, planner.unaligned(dtype, 100)
    ranks = MESH_RANKS if soc.architecture.cce_aicore >= 310 else MORE_RANKS_THAN_BLOCKS
    cases = [small, planner.unaligned(dtype, 9 * KIB, graph_mode=True)]
    yield from planner.on(planner.host(ranks, soc, servers=2), cases)
    if most := MOST_RANKS.get((soc.name, entry.layout, entry.operator)):
        yield from planner.on(planner.host(most, soc), [replace(small, core_limit=1)])


def _around_thresholds(
    planner: Planner, dtype: Dtype, host: Host, card: bool = False
) -> Iterator[Scenario]:
    deterministic = (False, True) if planner.entry.operator.reduces else (False,)
    calls = {
        (call.graph_mode, call.deterministic): call
        for mode, wish in product((False, True), deterministic)
        for call in [
            host.complete(
                planner.case(dtype, graph_mode=mode, deterministic=wish, drives_network_card=card)
            )
        ]
    }
    for call in calls.values():
        lasts = {*host.thresholds(call), *(size // dtype.bytes for size in KERNEL_THRESHOLDS)}
        for last in sorted(lasts):
            cases = [replace(call, count=last + step) for step in (-1, 0, 1)]
            yield from planner.on(host, filter(host.launches, cases))


def _past_the_wrap(
    planner: Planner, dtype: Dtype, host: Host, card: bool = False
) -> Iterator[Scenario]:
    cases = [
        planner.case(dtype, count=1 + n % 70, core_limit=2, drives_network_card=card)
        for n in range(LAST_TAG + 10)
    ]
    return planner.on(host, cases)
