"""The scenarios that `--full` adds."""

from collections.abc import Iterator

from hccl_build.catalog.model import Dtype, Soc
from hccl_build.verify.cases import KIB, LAST_TAG, MIB, Placement, Scenario, Values
from hccl_build.verify.plans.host_habits import SERVER_RANKS, is_collective, most_ranks
from hccl_build.verify.plans.planner import Planner

SCHEDULES = 12
MORE_RANKS_THAN_BLOCKS = 50
# Where some host changes its window or block count, or a kernel its algorithm.
THRESHOLDS = (
    *(size * KIB for size in (28, 64, 112, 190, 380, 512, 570, 700, 760)),
    *(MIB, 2 * MIB),
)
REDUCTION_THRESHOLDS = (4 * MIB, 8 * MIB, 16 * MIB)


def scenarios_for_every_entry(planner: Planner) -> Iterator[Scenario]:
    entry, dice = planner.entry, planner.dice
    for dtype in entry.dtypes if entry.operator.has_dtype else ():
        computes = entry.operator.reduces or not is_collective(entry)
        # The older architectures do not document their special values.
        if computes and dtype.is_float and planner.subject.kernel.architecture.cce_aicore >= 220:
            cases = [planner.awkward(dtype, 9 * KIB, values=Values.SPECIAL) for _ in range(3)]
            yield planner.scenario(3 if is_collective(entry) else 1, cases)
    for _ in range(SCHEDULES if is_collective(entry) and entry.operator.has_dtype else 0):
        dtype = dice.choice(entry.dtypes)
        yield _random_calls(planner, dtype, dice.randint(1, 6))


def scenarios_for_one_of_a_kind(planner: Planner, soc: Soc) -> Iterator[Scenario]:
    """These test an algorithm, so one entry stands for all dtypes."""
    dtype = planner.dice.choice(planner.entry.dtypes)
    for ranks in range(1, SERVER_RANKS + 1):
        yield _random_calls(planner, dtype, ranks, soc)
    if (limit := most_ranks(planner.entry, soc)) > SERVER_RANKS:
        ranks = limit if limit <= 64 else MORE_RANKS_THAN_BLOCKS
        sizes = ((100, False), (9 * KIB, True))
        cases = [planner.awkward(dtype, size, graph_mode=mode) for size, mode in sizes]
        yield planner.scenario(ranks, cases, soc)
    yield from _around_thresholds(planner, dtype, soc)
    if planner.entry.operator in ("all_to_all_v", "all_to_all_vc"):
        modes = (False, True)
        yield planner.scenario(3, [planner.case(dtype, graph_mode=mode) for mode in modes], soc)
    past_the_wrap = [
        planner.case(dtype, count=1 + n % 70, core_limit=2) for n in range(LAST_TAG + 10)
    ]
    yield planner.scenario(2, past_the_wrap, soc)


def _random_calls(planner: Planner, dtype: Dtype, ranks: int, soc: Soc | None = None) -> Scenario:
    dice = planner.dice
    graph_mode = dice.random() < 0.5
    cases = [
        planner.awkward(
            dtype,
            dice.choice((0, 31, 600, 9 * KIB, 66 * KIB)),
            graph_mode=graph_mode,
            placement=dice.choice(list(Placement)),
            deterministic=dice.random() < 0.2,
            across_servers=dice.random() < 0.5,
            replayed=graph_mode and dice.random() < 0.3,
            core_limit=dice.randint(1, 24),
            spare_cores=dice.randint(0, 4),
        )
        for _ in range(3)
    ]
    return planner.scenario(ranks, cases, soc)


def _around_thresholds(planner: Planner, dtype: Dtype, soc: Soc) -> Iterator[Scenario]:
    entry = planner.entry
    has_large_steps = entry.layout == "server" and entry.operator.reduces
    for size in THRESHOLDS + REDUCTION_THRESHOLDS * has_large_steps:
        counts = [size // dtype.bytes + step for step in (-1, 0, 1)]
        for graph_mode in (True,) if entry.layout.is_superkernel else (False, True):
            for deterministic in (False, True) if has_large_steps else (False,):
                traits = {"graph_mode": graph_mode, "deterministic": deterministic}
                cases = [planner.case(dtype, count=count, **traits) for count in counts]
                yield planner.scenario(2, cases, soc)
