"""What launch/ chooses, against the tables in the reference material and the vendor's hosts.

Our kernels accept any window and block count, so running them would not show a wrong rule.
"""

import shutil
from dataclasses import replace

import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc
from hccl_build.project import Project
from hccl_build.verify.cases import KIB, MIB
from hccl_build.verify.plans.host_constraints import Host
from hccl_build.verify.plans.planner import subjects
from support import shared

BUFFER = 200 * MIB
SMALL, LARGE, INPUT = 36 * MIB, BUFFER, 0  # The windows, by their sizes.
GRAPH, DETERMINISTIC = {"graph_mode": True}, {"deterministic": True}
CARD = {"drives_network_card": True}
A2, A3 = "910B1", "910_93"


@pytest.fixture(scope="module")
def ask(host_rules):
    """The host and the case for `size` bytes of int8. An entry is "layout:operator"."""
    catalog = load_catalog(Project())
    by_name = {
        f"{case.entry.layout}:{case.entry.operator}": replace(case, dtype=dtype)
        for case in subjects(catalog.kernels)
        for dtype in case.entry.dtypes
        if dtype.name == "int8"
    }

    def ask(soc, ranks, entry, size, traits):
        traits = dict(traits)
        host = Host(host_rules, find_soc(catalog, soc), ranks, traits.pop("servers", 1))
        return host, replace(by_name[entry], count=size, **traits)

    return ask


@pytest.fixture(scope="module")
def choose(ask):
    def choose(*call):
        host, case = ask(*call)
        return host.choice(case, BUFFER)

    return choose


@pytest.mark.parametrize(
    ("soc", "ranks", "entry", "size", "traits", "window", "blocks"),
    [
        (A2, 8, "server:all_reduce", 16 * MIB - 1, {}, SMALL, 8),
        (A2, 8, "server:all_reduce", 16 * MIB, {}, LARGE, 16),
        (A2, 8, "server:all_reduce", 1, GRAPH, INPUT, 8),
        (A3, 8, "server:all_reduce", 190 * KIB, GRAPH, SMALL, 8),
        (A3, 8, "server:all_reduce", 190 * KIB + 1, GRAPH, INPUT, 8),
        (A2, 8, "server:all_reduce", MIB - 1, DETERMINISTIC, SMALL, 16),
        (A2, 8, "server:all_reduce", MIB, DETERMINISTIC | GRAPH, SMALL, 24),
        (A2, 8, "server:reduce_scatter", 2 * MIB, {}, SMALL, 8),
        (A2, 8, "server:reduce_scatter", 2 * MIB + 1, {}, LARGE, 16),
        (A3, 8, "server:reduce_scatter", MIB + 1, {}, LARGE, 16),
        (A3, 8, "server:reduce_scatter", 760 * KIB, GRAPH, SMALL, 32),
        (A3, 16, "server:reduce_scatter", 570 * KIB + 1, GRAPH, INPUT, 48),
        (A3, 8, "server:reduce_scatter", 380 * KIB + 1, GRAPH | {"core_limit": 23}, INPUT, 16),
        (A2, 8, "server:reduce_scatter", MIB, DETERMINISTIC, SMALL, 24),
        (A2, 8, "server:reduce_scatter", MIB + 1, DETERMINISTIC, LARGE, 24),
        (A2, 8, "server:all_gather", 700 * KIB, {}, SMALL, 8),
        (A2, 8, "server:all_gather", 700 * KIB + 1, {}, LARGE, 9),
        (A3, 12, "server:all_gather", 760 * KIB, GRAPH, SMALL, 48),
        (A3, 13, "server:all_gather", 760 * KIB + 1, GRAPH, INPUT, 39),
        (A2, 8, "server:all_to_all", 512 * KIB - 1, {}, LARGE, 8),
        (A3, 8, "server:all_to_all", MIB, GRAPH, INPUT, 32),
        (A2, 8, "server:broadcast", 1, {}, LARGE, 8),
        (A3, 8, "server:broadcast", 16 * MIB, GRAPH, SMALL, 8),
        (A2, 8, "server_v16:all_to_all_v", 1, {}, LARGE, 16),
        (A3, 8, "server_v16:all_to_all_v", 1, {}, LARGE, 32),
        (A3, 8, "server_v16:all_to_all_v", 1, GRAPH, INPUT, 8),
        (A2, 8, "server_v16:all_to_all_vc", 1, {}, LARGE, 16),
        (A3, 8, "server_v16:all_to_all_vc", 1, GRAPH, INPUT, 32),
        (A2, 8, "server_v16:all_gather_v", 700 * KIB + 1, {}, LARGE, 9),
        (A2, 8, "server_v16:reduce_scatter_v", 2 * MIB, {}, SMALL, 8),
        (A3, 64, "crossnode:all_reduce", 1000, {}, LARGE, 48),
        (A3, 7, "crossnode:all_reduce", 1000, GRAPH | {"core_limit": 5}, 2064, 4),
        (A3, 8, "crossnode:reduce_scatter", 1000, GRAPH | DETERMINISTIC, 16_000, 8),
        (A3, 8, "crossnode:all_gather", 28 * KIB - 1, GRAPH, INPUT, 8),
        (A3, 8, "crossnode:all_gather", 28 * KIB, {}, LARGE, 16),
        (A3, 8, "crossnode:all_gather", 112 * KIB, {}, LARGE, 32),
        (A3, 8, "crossnode:all_gather", 112 * KIB, {"core_limit": 30}, LARGE, 24),
        (A3, 13, "crossnode:all_gather", MIB, {}, LARGE, 39),
        (A3, 17, "crossnode:all_gather", MIB, {}, LARGE, 34),
        (A3, 25, "crossnode:all_gather", MIB, {}, LARGE, 25),
        (A3, 18, "crossnode:broadcast", 1000, GRAPH, 1000, 17),
        (A3, 21, "server:all_to_all", MIB, {"servers": 3}, LARGE, 22),
        (A3, 768, "server_v768:all_to_all_v", 1, GRAPH, INPUT, 48),
        (A2, 24, "server:all_reduce", 16 * MIB, {"servers": 3}, SMALL, 8),
        (A2, 24, "server:all_to_all", 1, {"servers": 3} | CARD, LARGE, 3),
    ],
)
def test_the_window_and_blocks_on_servers(choose, soc, ranks, entry, size, traits, window, blocks):
    choice = choose(soc, ranks, entry, size, traits)

    assert (choice.refusal, choice.window_bytes, choice.blocks) == ("", window, blocks)


@pytest.mark.parametrize(
    ("operator", "size", "limit", "in_hcomm", "in_hccl"),
    [
        ("all_reduce_one_shot", 1, 56, 9, 9),
        ("all_reduce_one_shot", 1, 5, 5, 5),
        ("all_reduce_two_shot", MIB, 56, 54, 54),
        ("reduce_scatter", 512 * KIB - 1, 56, 16, 16),
        ("reduce_scatter", 512 * KIB, 56, 56, 56),
        ("all_gather", 1, 30, 30, 30),
        ("all_to_all", 512 * KIB, 50, 48, 8),
        ("all_to_all", 512 * KIB + 1, 50, 48, 48),
        ("all_to_all", 2 * MIB, 50, 48, 32),
        ("all_to_all", 1, 5, 5, 4),
        ("all_to_all_v", 1, 20, 48, 16),
        ("broadcast", 512 * KIB, 20, 56, 8),
        ("broadcast", 512 * KIB + 1, 20, 56, 20),
        ("scatter", 1, 20, 56, 20),
        ("reduce", 1, 20, 56, 20),
        ("send", 1, 21, 21, 21),
    ],
)
def test_the_blocks_for_8_ranks_of_the_950(choose, operator, size, limit, in_hcomm, in_hccl):
    layouts = ("mesh", "mesh_v2_v256" if operator == "all_to_all_v" else "mesh_v2")

    choices = [choose("950", 8, f"{x}:{operator}", size, {"core_limit": limit}) for x in layouts]

    assert [choice.blocks for choice in choices] == [in_hcomm, in_hccl]


@pytest.mark.parametrize(
    ("soc", "ranks", "entry", "traits", "largest"),
    [
        (A2, 8, "server:all_to_all", {}, 512 * KIB - 1),
        (A2, 8, "server:all_reduce", DETERMINISTIC, 8 * MIB),
        (A2, 16, "server:all_reduce", {"servers": 2}, 16 * MIB),
        (A2, 16, "server:all_gather", {"servers": 2}, 256 * KIB),
        (A2, 24, "server:reduce_scatter", {"servers": 3}, 128 * KIB),
        (A2, 128, "server:all_gather", {"servers": 16}, 128 * KIB),
        (A2, 16, "server:all_to_all", {"servers": 2}, 190 * KIB),
        (A2, 16, "server:all_to_all", {"servers": 2} | CARD, 256 * KIB),
        (A3, 8, "crossnode:broadcast", {}, 512 * KIB),
        (A3, 9, "crossnode:broadcast", {}, MIB),
        ("950", 8, "mesh:all_reduce_one_shot", {}, 64 * KIB),
        ("950", 8, "mesh_v2:all_reduce_one_shot", {}, 128 * KIB - 1),
        ("950", 9, "mesh_v2:all_reduce_one_shot", {}, 512 * KIB - 1),
    ],
)
def test_too_large_a_call_becomes_the_largest_launch(ask, soc, ranks, entry, traits, largest):
    host, case = ask(soc, ranks, entry, 64 * MIB, traits)

    assert host.nearest(case).count == largest


@pytest.mark.parametrize(
    ("soc", "ranks", "entry", "traits", "words"),
    [
        (A2, 8, "server:all_to_all", GRAPH, "VC entry"),
        (A3, 8, "server:all_reduce", DETERMINISTIC, "_cn_ entry"),
        (A2, 8, "server:broadcast", GRAPH, "only in op mode"),
        (A2, 8, "server_v16:all_gather_v", GRAPH, "no graph mode"),
        (A2, 9, "server:all_reduce", {}, "fewer ranks"),
        (A3, 17, "server:all_reduce", {}, "fewer ranks"),
        (A2, 4, "server:broadcast", {"servers": 2}, "one server"),
        (A2, 4, "server:all_gather", {"servers": 2} | GRAPH, "in a graph"),
        (A2, 9, "server:all_to_all", {"servers": 9} | CARD, "8 servers"),
        (A3, 4, "server:all_to_all", {"servers": 2} | CARD, "network card"),
        ("950", 65, "mesh:all_gather", {}, "fewer ranks"),
        ("950", 513, "mesh_v2:all_gather", {}, "fewer ranks"),
        ("950", 257, "mesh_v2_v256:all_to_all_v", {}, "fewer ranks"),
        ("950DT_950x", 2, "mesh:scatter", {}, "too few cores"),
    ],
)
def test_a_call_that_the_entry_never_gets_is_refused(choose, soc, ranks, entry, traits, words):
    assert words in choose(soc, ranks, entry, 100, traits).refusal


@pytest.mark.parametrize(
    ("soc", "ranks", "entry", "cores", "buffer"),
    [
        (A2, 8, "server_v16:all_to_all_v", 16, 8 * MIB),
        (A3, 8, "server_v16:all_to_all_v", 8, 8 * MIB),
        (A2, 8, "server:all_reduce", 8, 16 * MIB),
        (A3, 8, "server:all_reduce", 8, 0),
        (A3, 41, "crossnode:all_gather", 3, 0),
        (A3, 41, "crossnode:all_reduce", 4, 0),
    ],
)
def test_the_least_core_limit_and_buffer(choose, soc, ranks, entry, cores, buffer):
    choice = choose(soc, ranks, entry, 100, {})

    assert (choice.least_cores, choice.least_buffer_bytes) == (cores, buffer)


@pytest.mark.parametrize(
    ("ranks", "entry", "traits", "sizes"),
    [
        (2, "server:all_gather", {}, [700 * KIB]),
        (2, "server:all_reduce", DETERMINISTIC, [MIB - 1, 8 * MIB]),
        (4, "server:all_reduce", {"servers": 2}, [380 * KIB + 1, 16 * MIB]),
    ],
)
def test_the_plans_find_each_threshold(ask, ranks, entry, traits, sizes):
    host, case = ask(A2, ranks, entry, 0, traits)

    assert list(host.thresholds(case)) == sizes


def test_kernels_that_assert_what_the_vendors_host_guarantees_pass(lab):
    shutil.copytree(shared("cases/kernels/host_rules"), lab.project, dirs_exist_ok=True)

    result = lab.json("verify")

    assert (result["entries_run"], result["failures"]) == (3, [])
