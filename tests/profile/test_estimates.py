"""Counts and times that are worked out by hand."""

from pathlib import Path

import numpy as np
import pytest

from hccl_build.sim import Cluster, compile_kernel
from support.workshop import line_of

SOURCE = Path(__file__).with_name("costs.cpp")
TILE = 32_000
# A tile takes 3.2 us in a copy engine, 0.32 in the vector unit, 6.4 on a link and 4 in a port.
COSTS = {
    "launch_us": 2,
    "instruction_us": 1e-9,
    "memory_latency_us": 0.5,
    "link_latency_us": 1,
    "vector_gbps": 100,
    "core_gbps": 10,
    "memory_gbps": 1000,
    "link_gbps": 5,
    "port_gbps": 8,
}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernel(SOURCE, soc="910B1")


def profile(entry, owners=(0, 0), blocks=1, launches=1, costs=COSTS, **options):
    """Rank 0 launches the entry on two tiles, each in the memory of its owner."""
    with Cluster("910B1", ranks=3) as cluster:
        tiles = [cluster[owner].tensor(np.zeros(TILE // 4, np.int32)) for owner in owners]
        for _ in range(launches):
            cluster[0].launch(entry, *tiles, blocks=blocks)
        return cluster.profile(costs, **options)


@pytest.mark.parametrize(
    ("name", "owners", "blocks", "hops", "microseconds"),
    [
        ("copy", (0, 0), 1, 0, 2 + (3.2 + 0.5) + (3.2 + 0.5)),
        ("copy", (1, 2), 1, 2, 2 + (6.4 + 0.5 + 2) + (6.4 + 0.5 + 2)),
        ("load_both", (0, 0), 1, 0, 2 + 3.2 + 3.2 + 0.5),
        ("load_both", (1, 2), 1, 1, 2 + 6.4 + 6.4 + 0.5 + 2),
        ("load_in_turn", (1, 2), 1, 2, 2 + (6.4 + 0.5 + 2) + (6.4 + 0.5 + 2)),
        ("load_while_storing", (0, 0), 1, 0, 2 + 0.32 + 3.2 + 0.5),
        ("load_one_each", (0, 0), 2, 0, 2 + 3.2 + 0.5),
        ("load_one_each", (1, 1), 2, 1, 2 + 2 * 6.4 + 0.5 + 2),  # They share a link,
        ("load_one_each", (1, 2), 2, 1, 2 + 2 * 4 + 0.5 + 2),  # or only a port.
        ("load_across_a_barrier", (0, 0), 2, 0, 2 + (3.2 + 0.5) + (3.2 + 0.5)),
    ],
)
def test_pipes_overlap_and_links_are_shared(kernels, name, owners, blocks, hops, microseconds):
    result = profile(kernels[name], owners, blocks)

    assert (result.hops, result.moved_bytes) == (hops, 2 * TILE)
    assert result.estimate_us == pytest.approx(microseconds)
    assert sum(result.causes_us.values()) == pytest.approx(microseconds)


def test_blocks_share_the_bandwidth_of_a_memory(kernels):
    result = profile(kernels["load_one_each"], blocks=4, costs=COSTS | {"memory_gbps": 20})

    assert result.estimate_us == pytest.approx(2 + 4 * 1.6 + 0.5)
    assert result.bottleneck.cause == "memory bandwidth"


def test_launches_of_a_stream_follow_each_other(kernels):
    result = profile(kernels["load_both"], (1, 1), launches=3)

    assert (result.hops, result.estimate_us) == (3, pytest.approx(3 * 17.3))


def test_bytes_are_counted_by_link_and_pipe_and_the_bottleneck_has_its_line(kernels):
    result = profile(kernels["load_while_storing"], (0, 2), timeline=True)

    assert result.link_bytes == {(0, 2): TILE}
    assert result.pipe_bytes == {"S": 0, "V": TILE, "MTE2": TILE, "MTE3": TILE}
    assert result.bottleneck.cause == "link bandwidth"
    assert str(result.bottleneck.location) == line_of(SOURCE, "DataCopy(At(y), tiles.b")
    (store,) = (span for span in result.timeline if span.pipe == "MTE3")
    assert (store.start_us, store.duration_us) == pytest.approx((2.32, 6.4))
    assert store.peer == 2


@pytest.mark.parametrize("seed", range(6))
def test_polls_are_left_out_whatever_the_schedule(kernels, seed):
    with Cluster("910B1", ranks=4, seed=seed) as cluster:
        flags = [None, *(cluster[rank].tensor(np.zeros(8, np.int32)) for rank in (1, 2, 3)), None]
        for device in cluster:
            device.launch(kernels["relay"], *flags[device.rank : device.rank + 2], blocks=1)

        result = cluster.profile(COSTS)

    assert (result.hops, result.signals, result.moved_bytes) == (3, 3, 3 * 32)
    assert (result.block_signals, result.block_polled_bytes) == (1, 32)
    # Two flags arrive and are read; then the third is written, and its answer comes back.
    flag = 0.0032 + 0.5
    assert result.estimate_us == pytest.approx(2 + 2 * (flag + 1 + flag) + flag + 2)


def test_each_guess_is_halved_and_doubled(kernels):
    known = {key: value for key, value in COSTS.items() if key != "launch_us"}

    result = profile(kernels["copy"], costs=known)

    assert result.alternatives_us == {"launch_us": pytest.approx((1 + 7.4, 4 + 7.4))}


def test_a_profile_covers_only_its_own_run(kernels):
    with Cluster("910B1") as cluster:
        tile = cluster[0].tensor(np.zeros(TILE // 4, np.int32))
        for run in (cluster.profile, cluster.run, cluster.profile):
            cluster[0].launch(kernels["load_both"], tile, tile, blocks=1)
            result = run()

        assert (result.moved_bytes, cluster.profile().estimate_us) == (2 * TILE, 0)


@pytest.mark.parametrize("costs", [{"link_gps": 1}, {"link_gbps": 0}, {"link_gbps": "1"}])
def test_a_bad_cost_is_named(costs):
    with Cluster("910B1") as cluster, pytest.raises(ValueError, match="link_g"):
        cluster.profile(costs)
