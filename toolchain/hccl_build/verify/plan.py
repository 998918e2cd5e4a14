"""Chooses the scenarios for each entry. A seed and an entry's name decide all that is random."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import cycle
from typing import Any

from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc
from hccl_build.catalog.vocabulary import Layout, Operator
from hccl_build.verify.cases import MIB, Case, Placement, Reduction, Scenario

KIB = 1 << 10
A3 = 4  # The device type of the 910_93.
SAME, OWN_SHARE = Placement.SAME, Placement.OWN_SHARE

# Sizes are in bytes, and each is made awkward by a few more elements. BEYOND stands for more than
# the window holds. The larger graph-mode sizes are those at which a 910_93 passes its input.
BEYOND = -1
COLLECTIVE_CASES: dict[int, list[tuple[int, dict[str, Any]]]] = {
    2: [
        (0, {"placement": SAME}),
        (BEYOND, {"placement": OWN_SHARE, "core_limit": 6}),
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
        (2 * KIB, {"graph_mode": True, "core_limit": 8}),
    ],
}
# Around a 32-byte unit, one block and many, and several tiles for each block.
ELEMENTWISE_COUNTS = (1, 3, 31, 32, 33, 1023, 1025, 4099, 70_001)
SEVERAL_TILES_BYTES = 300 * KIB


def plan(kernels: Sequence[Kernel], seed: int) -> list[list[Scenario]]:
    """Lists of scenarios: one for each entry, then one for each kind of host, mixing entries."""
    cases = [Case(kernel=kernel, entry=entry) for kernel in kernels for entry in kernel.entries]
    return [
        *(list(_for_entry(case, random.Random(_rank(case, seed)))) for case in cases),
        *_mixtures(cases, seed),
    ]


def _rank(case: Case, seed: int) -> bytes:
    return sha256(f"{seed} {case.kernel.name} {case.entry.symbol}".encode()).digest()


def _for_entry(case: Case, dice: random.Random) -> Iterator[Scenario]:
    socs = _in_turn(case.entry.socs, dice)

    def scenario(ranks: int, cases: list[Case]) -> Scenario:
        soc = next(socs)
        fitted = tuple(as_host_would(case, soc, ranks) for case in cases)
        return Scenario(soc=soc, ranks=ranks, cases=fitted, seed=dice.getrandbits(64))

    if case.entry.layout is Layout.MEMSET:
        yield scenario(1, [replace(case, count=size) for size in (1, 31, 33, 5000, 3 * MIB + 5)])
    elif not case.entry.operator.has_dtype:
        for ranks in COLLECTIVE_CASES:
            yield scenario(ranks, [case, replace(case, graph_mode=True), case, case])
    for dtype in case.entry.dtypes if case.entry.operator.has_dtype else ():
        typed = replace(case, dtype=dtype)
        if case.entry.layout.base == "elementwise":
            yield scenario(1, _elementwise_cases(typed, dtype))
            continue
        reductions = cycle(Reduction)
        for ranks, shapes in COLLECTIVE_CASES.items():
            cases = [
                replace(
                    typed,
                    count=_count(case.entry, dtype, size, dice),
                    reduction=next(reductions),
                    **traits,
                )
                for size, traits in shapes
            ]
            yield scenario(ranks, cases)


def _in_turn(socs: Sequence[Soc], dice: random.Random) -> Iterator[Soc]:
    """Alternates between the kinds of host, which choose different windows and block counts."""
    device_types = sorted({soc.device_type for soc in socs})
    dice.shuffle(device_types)
    for device_type in cycle(device_types):
        yield dice.choice([soc for soc in socs if soc.device_type == device_type])


def _elementwise_cases(case: Case, dtype: Dtype) -> list[Case]:
    several_tiles = SEVERAL_TILES_BYTES // dtype.bytes + 3
    return [
        *(replace(case, count=count) for count in ELEMENTWISE_COUNTS),
        *(replace(case, count=count, placement=SAME) for count in (2, 45, 4099)),
        replace(case, count=several_tiles, block_factor=several_tiles // 2 + 1, placement=SAME),
        replace(case, count=8 * 37 - 36, block_factor=37),
    ]


def _count(entry: Entry, dtype: Dtype, size: int, dice: random.Random) -> int:
    if size == BEYOND:
        size = _more_than_the_window(entry)
    return size // dtype.bytes + (dice.choice((1, 3)) if size else 1)


def _more_than_the_window(entry: Entry) -> int:
    if (entry.layout, entry.operator) == (Layout.SERVER, Operator.ALL_REDUCE):
        return 16 * MIB  # Below this, the host passes a window that is larger still.
    return MIB if entry.operator.base is Operator.ALL_TO_ALL else 2 * MIB


def as_host_would(case: Case, soc: Soc, ranks: int) -> Case:
    """Drops the traits that no host combines with this entry."""
    layout, operator = case.entry.layout, case.entry.operator
    across_servers = (
        case.across_servers
        and soc.device_type == A3
        and (layout, operator) == (Layout.SERVER, Operator.ALL_TO_ALL)
    )
    needs_block_per_rank = not across_servers and layout in (
        Layout.SERVER,
        Layout.SERVER_V16,
        Layout.SUPERKERNEL_SERVER,
    )
    has_graph_mode = operator not in (Operator.ALL_GATHER_V, Operator.REDUCE_SCATTER_V)
    is_apart = operator is not operator.base or operator in (
        Operator.SEND,
        Operator.RECV,
        Operator.BATCH_SEND_RECV,
    )
    return replace(
        case,
        across_servers=across_servers,
        core_limit=case.core_limit and max(case.core_limit, ranks if needs_block_per_rank else 1),
        graph_mode=layout.is_superkernel or (case.graph_mode and has_graph_mode),
        placement=Placement.APART if is_apart else case.placement,
        deterministic=case.entry.deterministic
        or (case.deterministic and not layout.is_superkernel),
        counting=case.counting and layout.base in ("server", "crossnode"),
    )


def _mixtures(cases: list[Case], seed: int) -> Iterator[list[Scenario]]:
    """Different collectives, sizes and block counts on one flag area, across the tag's wrap."""
    by_host: dict[tuple[str, int], dict[tuple[Layout, Operator], Case]] = defaultdict(dict)
    chips: dict[tuple[str, int], Soc] = {}
    # The same entries win among any kernels that include them, so a mixture can be replayed alone.
    for case in sorted(cases, key=lambda case: _rank(case, seed)):
        if case.entry.layout.base not in ("elementwise", "memset"):
            for soc in case.entry.socs:
                host = (soc.architecture.name, soc.device_type)
                by_host[host].setdefault((case.entry.layout, case.entry.operator), case)
                chips.setdefault(host, soc)

    for host, chosen in sorted(by_host.items()):
        collectives = [case for case in chosen.values() if case.entry.operator.has_dtype]
        if len(collectives) < 2:
            continue
        dice = random.Random(f"{seed} {host}")
        yield [
            Scenario(
                soc=chips[host],
                ranks=ranks,
                cases=tuple(_shuffled(collectives, chips[host], ranks, graph_mode, dice)),
                seed=dice.getrandbits(64),
                first_tag=998,
                clear_flags=chosen.get((Layout.SERVER, Operator.CLEAR_FLAGS)),
            )
            for ranks, graph_mode in ((2, True), (3, False), (4, True), (8, False))
        ]


def _shuffled(
    cases: list[Case], soc: Soc, ranks: int, graph_mode: bool, dice: random.Random
) -> Iterator[Case]:
    for case in dice.sample(2 * cases, 2 * len(cases)):
        dtype = dice.choice(case.entry.dtypes)
        varied = replace(
            case,
            dtype=dtype,
            count=_count(case.entry, dtype, dice.choice((0, 300, 9 * KIB, 66 * KIB)), dice),
            reduction=dice.choice(list(Reduction)),
            graph_mode=graph_mode,
            core_limit=dice.choice((2, 5, 16, 24)),
        )
        yield as_host_would(varied, soc, ranks)
