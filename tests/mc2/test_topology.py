"""MC2HcomTopology and the queries of libhccl_fwk.so, on communicators of several shapes."""

import json

import pytest

from support import CHECKOUT, program
from support.mc2 import abi

CLOS, MESH, A3, A2_AX, CUSTOM = 0, 1, 2, 4, 5
MIB = 1 << 20


@pytest.fixture(scope="module")
def driver(hcomm_cpu, tmp_path_factory):
    output = tmp_path_factory.mktemp("topology") / "topology"
    source = CHECKOUT / "tests/mc2/programs/topology.cpp"
    return hcomm_cpu.compile("g++", output, "-std=c++11", source, libraries=("hccl", "dl"))


@pytest.fixture
def ask(hcomm_cpu, driver, tmp_path):
    """Gives the answers of each rank of the whole group and of its even part, and the errors."""

    def answers(soc, ranks, table=None):
        file = tmp_path / "table.json"
        file.write_text(json.dumps(table))
        result = hcomm_cpu.run(
            *(driver, ranks, *([file] if table else [])),
            HCCL_CPU_SOC=soc,
            HCCL_CPU_JOB=tmp_path,
            HCCL_BUFFSIZE=7,
        )
        assert result.returncode == 0, result.stderr
        lines = list(map(json.loads, result.stdout.splitlines()))
        return lines[:ranks], lines[ranks:], result.stderr

    return answers


def server_table(servers, pods=None):
    """`servers` gives the ranks of each, and `pods` the servers of each."""
    table = {
        "status": "completed",
        "version": "1.2" if pods else "1.0",
        "server_list": [
            {
                "server_id": name,
                "device": [
                    {"device_id": str(rank), "device_ip": f"192.0.2.{rank}", "rank_id": str(rank)}
                    for rank in ranks
                ],
            }
            for name, ranks in servers.items()
        ],
    }
    listed = [
        {"super_pod_id": str(pod), "server_list": [{"server_id": name} for name in names]}
        for pod, names in enumerate(pods or [])
    ]
    return table | ({"super_pod_list": listed} if pods else {})


def level_table(*ranks):
    """Each rank is a list of its levels: layer, instance and type."""
    keys = ("net_layer", "net_instance_id", "net_type")
    listed = [
        {
            "rank_id": rank,
            "device_id": rank,
            "level_list": [dict(zip(keys, level, strict=True)) for level in levels],
        }
        for rank, levels in enumerate(ranks)
    ]
    return {"version": "2.0", "rank_list": listed}


@pytest.mark.parametrize(
    ("soc", "kind", "mask"), [("910B", MESH, 1), ("910_93", A3, 2 | 4), ("950", MESH, 1)]
)
def test_without_a_table_the_ranks_share_a_server(ask, soc, kind, mask):
    whole, even, errors = ask(soc, 4)

    assert whole == 4 * [
        {
            "group": "tp",
            "ranks": 4,
            "mask": mask,
            "bytes": [3 * MIB, 3 * MIB, 6 * MIB],
            "layers": [[0, kind, [0, 1, 2, 3], [4]]],
        }
    ]
    assert (even[1]["ranks"], even[1]["bytes"]) == (2, [5 * MIB, 5 * MIB, 10 * MIB])
    assert 'CommGetGroupLocalWindowSize: device 3 has no communicator named "nobody"' in errors


def test_servers_are_the_instances_of_layer_0(ask):
    whole, even, _ = ask("910B", 5, server_table({"b": [1, 3], "a": [4, 0, 2]}))

    assert whole[3]["ranks"] == 5
    assert whole[3]["layers"] == [[0, MESH, [1, 3], [3, 2]], [1, CLOS, [0, 1, 2, 3, 4], [5]]]
    assert whole[4]["layers"][0] == [0, MESH, [0, 2, 4], [3, 2]]
    assert even[2]["layers"] == [[0, MESH, [0, 1, 2], [3]]]


def test_super_pods_add_a_layer(ask):
    servers = {"a": [0, 1], "b": [2], "c": [3]}

    whole, even, _ = ask("910_93", 4, server_table(servers, pods=["ab", "c"]))

    assert whole[2]["layers"] == [
        [0, A3, [2], [2, 1, 1]],
        [1, CLOS, [0, 1, 2], [3, 1]],
        [2, CLOS, [0, 1, 2, 3], [4]],
    ]
    assert even[0]["layers"] == [[0, A3, [0], [1, 1]], [1, CLOS, [0, 1], [2]]]


def test_a_table_of_version_2_names_its_own_layers(ask):
    spine = (3, "spine", "CLOS")
    table = level_table(
        [spine, (0, "x", "1DMESH")], [(0, "x", "1DMESH")], [(0, "y", "CLOS"), spine]
    )

    whole, _, _ = ask("950", 3, table)

    assert [rank["layers"] for rank in whole] == [
        [[0, MESH, [0, 1], [2, 1]], [3, CLOS, [0, 2], [2]]],
        [[0, MESH, [0, 1], [2, 1]]],
        [[0, CLOS, [2], [2, 1]], [3, CLOS, [0, 2], [2]]],
    ]


def test_kinds_become_masks_by_name(ask):
    untouched = (-1, 99)
    expected = {
        " 1dMesh": (MESH, 1),
        "CLOS": (CLOS, 2),
        "A3_SERVER": (A3, 2 | 4),
        "A2_AX_SERVER": (A2_AX, 1),
        "TOPO_FILE_DESC": (CUSTOM, 0),
        "TORUS": untouched,
    }

    whole, _, errors = ask("950", 6, level_table(*([(0, name, name)] for name in expected)))

    assert [(rank["layers"][0][1], rank["mask"]) for rank in whole] == list(expected.values())
    assert 'net_type "TORUS" is no CommTopo; use one of CLOS, 1DMESH' in errors


def test_the_constants_are_the_vendors(hcomm_cpu, tmp_path):
    values = abi()["mc2"]["topology_masks"] | abi()["hccl"]["enums"]["CommTopo"]
    checks = [f'static_assert({name} == {value}, "{name}");' for name, value in values.items()]
    source = tmp_path / "constants.cpp"
    source.write_text("\n".join(["#include <mc2_hcom_topo_info.h>", *checks]))

    hcomm_cpu.must(program("g++"), "-fsyntax-only", f"-I{hcomm_cpu.home}/include", source)

    assert len(checks) == 12
