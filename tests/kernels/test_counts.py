"""Hops, signals and bytes on links, against what each algorithm needs at the least."""

from dataclasses import replace

import pytest

from hccl_build.catalog.select import find_soc, select_kernels
from hccl_build.verify.cases import KIB, MIB, Scenario
from hccl_build.verify.checks.scenarios import ScenarioTrial
from hccl_build.verify.plans.planner import subjects


@pytest.fixture
def profile(objects):
    """Checks a call too. Its size is that of the array, or of one share."""

    def run(symbol, size, ranks=8, soc="910B1", *, timeline=False, **traits):
        chip = find_soc(objects.catalog, soc)
        kernels = [kernel for kernel in select_kernels(objects.catalog) if chip in kernel.socs]
        (case,) = (case for case in subjects(kernels) if case.entry.symbol == symbol)
        case = replace(
            case, dtype=case.entry.dtype, count=size // 2, root=0, is_alone=True, **traits
        )
        scenario = Scenario(soc=chip, ranks=ranks, cases=(case,), seed=1, buffer_bytes=200 * MIB)
        with replace(objects.session(), profiles=[], with_timelines=timeline).opened() as session:
            ScenarioTrial.of(scenario).run(objects)
        assert session.findings == []
        return session.profiles[0]

    return run


@pytest.mark.parametrize("size", [2, KIB, 16 * KIB])
@pytest.mark.parametrize(
    "symbol",
    [
        f"aiv_{operator}_half"
        for operator in ("all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast")
    ],
)
def test_a_small_call_is_one_signal_and_one_read(profile, symbol, size):
    counts = profile(symbol, size)

    assert (counts.hops, counts.block_signals) == (2, 7)


@pytest.mark.parametrize(
    ("symbol", "ranks", "soc", "servers"),
    [("aiv_allreduce_half", 8, "950", 1), ("aiv_all_reduce_cn_half", 64, "910_93", 4)],
)
def test_so_it_is_on_the_950_and_across_servers(profile, symbol, ranks, soc, servers):
    assert profile(symbol, 256, ranks, soc, servers=servers).hops == 2


def test_a_two_shot_all_reduce_is_twice_that(profile):
    assert profile("aiv_all_reduce_half", 128 * KIB).hops == 4


# A rank has seven links, and must receive each other rank's share, or the whole broadcast. An
# all-reduce is a reduce-scatter and an all-gather of eighths.
@pytest.mark.parametrize(
    ("symbol", "size", "least"),
    [
        ("aiv_all_gather_half", MIB // 2, MIB // 2),
        ("aiv_reduce_scatter_half", MIB // 4, MIB // 4),
        ("aiv_all_to_all_half", MIB // 4, MIB // 4),
        ("aiv_all_reduce_half", 2 * MIB, 2 * 2 * MIB / 8),
        ("aiv_broadcast_half", 2 * MIB, 2 * MIB / 7),
    ],
)
def test_the_busiest_link_of_a_large_call_carries_no_more_than_it_must(
    profile, symbol, size, least
):
    assert least <= profile(symbol, size).busiest_link_bytes <= 1.02 * least


def test_peers_are_read_while_a_large_call_still_stages(profile):
    timeline = profile("aiv_reduce_scatter_half", 3 * MIB, ranks=3, timeline=True).timeline

    tiles = [span for span in timeline if span.rank == 0 and span.bytes > KIB]
    first_read = min(span.start_us for span in tiles if span.peer is not None)
    # No result can be stored yet, so these are of the staging, which covers two shares.
    staged = sum(s.bytes for s in tiles if s.pipe == "MTE3" and s.start_us < first_read)
    assert staged < 2 * 3 * MIB / 3


# Four passes of three signals reach 256 ranks. For 70, the last pass needs only one.
@pytest.mark.parametrize(("ranks", "signals"), [(70, 10), (256, 12)])
def test_the_signals_of_a_block_grow_with_the_logarithm_of_the_ranks(profile, ranks, signals):
    counts = profile(
        "aiv_all_gather_cn_half", 2, ranks, "910_93", servers=ranks // 2, core_limit=14
    )

    assert (counts.block_signals, counts.block_polled_bytes) == (signals, 32 * signals)
