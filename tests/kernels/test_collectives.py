"""Cases beyond those that `verify` runs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hccl_build.verify.cases import KIB, MIB, Placement, Reduction
from hccl_build.verify.checks.oracle import OPERATIONS
from hccl_build.verify.checks.scenarios import ScenarioTrial
from hccl_build.verify.plans.host_constraints import Host
from hccl_build.verify.plans.planner import scenarios_on
from hccl_build.verify.trials import run_trial


@pytest.fixture(scope="module")
def run(objects, host_rules):
    def run(ranks, *cases, seed=1, soc=-1, servers=1):
        host = Host(host_rules, cases[0].entry.socs[soc], ranks, servers)
        (scenario,) = scenarios_on(host, cases, seed)
        return next(iter(run_trial(ScenarioTrial.of(scenario), objects, 60).findings), None)

    return run


@settings(max_examples=250)
@given(data=st.data(), ranks=st.integers(1, 8), seed=st.integers(0, 1 << 32))
def test_any_call_gives_numpys_result(run, cases, data, ranks, seed):
    collectives = [c for c in cases.values() if c.dtype and c.entry.layout.base != "elementwise"]
    case = replace(
        collectives[data.draw(st.integers(0, len(collectives) - 1))],
        count=data.draw(st.integers(1, 600) | st.integers(1, 40_000)),
        reduction=data.draw(st.sampled_from(Reduction)),
        placement=data.draw(st.sampled_from(Placement)),
        graph_mode=data.draw(st.booleans()),
        replayed=data.draw(st.booleans()),
        core_limit=data.draw(st.integers(2, 48)),
        spare_cores=data.draw(st.integers(0, 8)),
    )

    assert run(ranks, case, seed=seed) is None


@pytest.mark.parametrize("placement", [Placement.APART, Placement.SAME])
@pytest.mark.parametrize(
    ("symbol", "size", "traits"),
    [
        # First rounds of different lengths.
        ("aiv_all_reduce_half", 4 * MIB, {}),
        ("aiv_reduce_scatter_half", 3 * MIB, {}),
        # Several rounds that read the input itself.
        ("aiv_all_reduce_half", 2 * MIB, {"graph_mode": True}),
        # More lanes than a short call can have.
        ("aiv_allreduce_mesh1d_twoshot_half", 700 * KIB, {}),
    ],
)
def test_a_long_call_gives_numpys_result(run, cases, symbol, size, traits, placement):
    case = replace(cases[symbol], count=size // 2 + 1, placement=placement, **traits)

    assert run(3, case, soc=0) is None


def test_all_of_many_ranks_learn_that_one_needs_another_round(run, cases):
    counts = np.ones((66, 66), int)
    counts[5, 40] = 300 * KIB
    case = replace(cases["aiv_all_to_all_v_sp_int8_t"], count=300 * KIB, core_limit=1)

    assert run(66, replace(case, counts=tuple(map(tuple, counts))), servers=33) is None


@settings(max_examples=80)
@given(
    operator=st.sampled_from(["all_reduce", "reduce_scatter", "all_gather", "all_to_all"]),
    servers=st.integers(2, 5),
    devices=st.integers(1, 4),
    data=st.data(),
)
def test_any_call_across_910b_servers_gives_numpys_result(
    run, cases, operator, servers, devices, data
):
    case = replace(
        cases[f"aiv_{operator}_{data.draw(st.sampled_from(['int8_t', 'half', 'float']))}"],
        count=data.draw(st.integers(1, 40) | st.integers(1, 9000)),
        reduction=data.draw(st.sampled_from(Reduction)),
        placement=data.draw(st.sampled_from(Placement)),
        graph_mode=data.draw(st.booleans()),
        replayed=data.draw(st.booleans()),
        drives_network_card=operator == "all_to_all" and data.draw(st.booleans()),
    )

    seed = data.draw(st.integers(0, 1 << 32))
    assert run(servers * devices, case, case, seed=seed, soc=0, servers=servers) is None


@pytest.mark.parametrize(
    ("symbol", "ranks"),
    [
        ("aiv_all_to_all_vc_half", 16),
        ("aiv_alltoallv_half", 64),
        ("aiv_allreduce_mesh1d_twoshot_float", 64),
        ("aiv_reduce_scatter_cn_int32_t", 100),
    ],
)
def test_many_ranks_work_with_fewer_blocks(run, cases, symbol, ranks):
    assert run(ranks, replace(cases[symbol], count=2051, core_limit=3)) is None


def test_the_step_count_of_a_barrier_may_wrap(run, cases):
    calls = [replace(cases["aiv_all_gather_half"], count=1 + n % 5) for n in range(300)]

    assert run(3, *calls) is None


def test_a_product_traps_rather_than_giving_a_sum(run, cases, monkeypatch):
    product = 1
    monkeypatch.setitem(OPERATIONS, product, np.multiply)

    case = replace(cases["aiv_reduce_int32_t"], count=8, reduction=product)

    assert run(2, case).kind == "trap"
