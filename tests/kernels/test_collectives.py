"""Cases beyond those that `verify` runs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hccl_build.verify.cases import Placement, Reduction, Scenario
from hccl_build.verify.oracle import OPERATIONS
from hccl_build.verify.plans.host_habits import as_host_would
from hccl_build.verify.scenario import run_scenario


def run(runtime, ranks, *cases, seed=1):
    soc = cases[0].entry.socs[-1]
    fitted = tuple(as_host_would(case, soc, ranks) for case in cases)
    return run_scenario(runtime, Scenario(soc=soc, ranks=ranks, cases=fitted, seed=seed))


@settings(max_examples=250)
@given(data=st.data(), ranks=st.integers(1, 8), seed=st.integers(0, 1 << 32))
def test_any_call_gives_numpys_result(runtime, cases, data, ranks, seed):
    collectives = [c for c in cases.values() if c.dtype and c.entry.layout.base != "elementwise"]
    case = replace(
        collectives[data.draw(st.integers(0, len(collectives) - 1))],
        count=data.draw(st.integers(1, 600) | st.integers(1, 40_000)),
        reduction=data.draw(st.sampled_from(Reduction)),
        placement=data.draw(st.sampled_from(Placement)),
        graph_mode=data.draw(st.booleans()),
        across_servers=data.draw(st.booleans()),
        replayed=data.draw(st.booleans()),
        core_limit=data.draw(st.integers(2, 48)),
        spare_cores=data.draw(st.integers(0, 8)),
    )

    assert run(runtime, ranks, case, seed=seed) is None


@pytest.mark.parametrize(
    ("symbol", "ranks"),
    [
        ("aiv_all_to_all_vc_half", 16),
        ("aiv_alltoallv_half", 64),
        ("aiv_allreduce_mesh1d_twoshot_float", 64),
        ("aiv_reduce_scatter_cn_int32_t", 100),
    ],
)
def test_many_ranks_work_with_fewer_blocks(runtime, cases, symbol, ranks):
    assert run(runtime, ranks, replace(cases[symbol], count=2051, core_limit=3)) is None


def test_the_step_count_of_a_barrier_may_wrap(runtime, cases):
    calls = [replace(cases["aiv_all_gather_half"], count=1 + n % 5) for n in range(300)]

    assert run(runtime, 3, *calls) is None


@pytest.mark.parametrize("path", [{"rdma_step": 0}, {"rdma_step": 2}, {"rma_info": 0x1000}])
@pytest.mark.parametrize(
    "symbol", ["aiv_all_reduce_half", "aiv_all_to_all_v_half", "hccl_aiv_sync_rdma"]
)
def test_the_paths_across_910b_servers_trap(runtime, cases, symbol, path):
    assert run(runtime, 2, replace(cases[symbol], count=8, **path)).kind == "trap"


def test_a_product_traps_rather_than_giving_a_sum(runtime, cases, monkeypatch):
    product = 1
    monkeypatch.setitem(OPERATIONS, product, np.multiply)

    case = replace(cases["aiv_reduce_int32_t"], count=8, reduction=product)

    assert run(runtime, 2, case).kind == "trap"
