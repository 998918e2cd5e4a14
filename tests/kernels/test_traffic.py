"""How the work is spread, by the bytes that the model counts."""

from dataclasses import replace
from statistics import mean

import pytest

from hccl_build.verify.cases import MIB, Scenario
from hccl_build.verify.checks.scenarios import ScenarioTrial


def moved(objects, case, ranks, size, **traits):
    """The bytes that each block of each rank moves."""
    case = replace(case, count=size // (case.dtype.bytes if case.dtype else 1) + 3, **traits)
    scenario = Scenario(
        soc=case.entry.socs[-1], ranks=ranks, cases=(case,), seed=1, buffer_bytes=200 * MIB
    )
    trial = ScenarioTrial.of(scenario)
    with objects.session().opened() as session, trial.cluster(objects) as cluster:
        trial.run_on(cluster, objects)
        assert session.findings == []
        return [device.moved_bytes() for device in cluster]


def one_of_each_kind(cases):
    kinds = {
        (case.entry.layout, case.entry.operator): case
        for case in cases.values()
        if case.entry.operator.has_dtype or case.entry.operator == "memset"
    }
    return kinds.values()


@pytest.mark.parametrize("graph_mode", [False, True])
def test_no_working_block_moves_more_than_twice_the_mean(objects, cases, graph_mode):
    for case in one_of_each_kind(cases):
        is_collective = case.entry.layout.base not in ("elementwise", "memset")
        ranks, size = (4, MIB) if is_collective else (1, 8 * MIB)
        if graph_mode and case.entry.operator in ("all_gather_v", "reduce_scatter_v"):
            continue
        for blocks in moved(objects, case, ranks, size, graph_mode=graph_mode):
            working = [size for size in blocks if size]
            if not working and case.entry.operator == "batch_send_recv":
                continue
            # The host gives a broadcast across servers one block for each other rank.
            has_fewer = (case.entry.layout, case.entry.operator) == ("crossnode", "broadcast")
            assert len(working) >= (3 if has_fewer else 4), case.entry.symbol
            assert max(working) <= 2 * mean(working), case.entry.symbol


@pytest.mark.parametrize(
    ("one_shot", "two_shot"),
    [
        ("aiv_allreduce_half", "aiv_allreduce_mesh1d_twoshot_half"),
        ("sk_allreduce_mesh_1d_oneshot_float16", "sk_allreduce_mesh_1d_twoshot_float16"),
    ],
)
def test_two_shot_moves_fewer_bytes_than_one_shot_at_8_ranks(objects, cases, one_shot, two_shot):
    once, twice = (
        sum(map(sum, moved(objects, cases[symbol], 8, MIB))) / (8 * MIB)
        for symbol in (one_shot, two_shot)
    )

    # For each byte of a rank: stage it (2), read 8 and write 1; against stage 7/8 of it (1.75),
    # read 1 and write 1/8, then collect it (2). Signals add a little.
    assert 11 <= once < 12
    assert 4.875 <= twice < 6
