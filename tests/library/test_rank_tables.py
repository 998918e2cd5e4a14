import json
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.library import finish, write_table


def server(name, *ranks):
    devices = [
        {"device_id": str(rank), "device_ip": f"192.0.2.{rank}", "rank_id": str(rank)}
        for rank in ranks
    ]
    return {"server_id": name, "device": devices}


def mesh_rank(rank):
    address = {"addr_type": "IPV4", "addr": f"192.0.2.{rank}", "ports": ["0/1"]}
    level = {"net_layer": 0, "net_instance_id": "a", "net_type": "CLOS", "net_attr": ""}
    levels = [{**level, "rank_addr_list": [address]}]
    return {"rank_id": rank, "device_id": rank, "local_id": rank, "level_list": levels}


SERVERS = {
    "status": "completed",
    "version": "1.0",
    "server_count": "2",
    "server_list": [server("节点 1", 2, 0), server("b", 1)],
}
POD = {"super_pod_id": "0", "server_list": [{"server_id": "节点 1"}, {"server_id": "b"}]}
PODS = {**SERVERS, "version": "1.2", "super_pod_list": [POD]}
MESH = {"version": "2.0", "rank_count": 3, "rank_list": [mesh_rank(rank) for rank in (1, 2, 0)]}
INSTANCES = [
    {"rank_id": str(rank), "server_id": "192.0.2.9", "devices": [{"device_id": str(rank)}]}
    for rank in range(3)
]
GROUPS = {"status": "completed", "group_count": "1", "group_list": [{"instance_list": INSTANCES}]}
TEXT = json.dumps(PODS, indent=2, ensure_ascii=False)


@pytest.fixture
def start(hcomm_cpu, member, tmp_path):
    def started(content, *ranks, name="table.json", **variables):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hcomm_cpu.start(
            member, name, *ranks, cwd=tmp_path, HCCL_CPU_JOB=tmp_path, **variables
        )

    return started


@pytest.mark.parametrize(
    ("soc", "table"), [("910B", SERVERS), ("910B", GROUPS), ("910_93", PODS), ("950", MESH)]
)
def test_each_version(start, soc, table):
    assert finish(start(json.dumps(table), 0, 1, 2, HCCL_CPU_SOC=soc)).stdout == "7\n" * 3


SAVED = {
    "byte-order-mark": TEXT.encode("utf-8-sig"),
    "crlf-and-tabs": TEXT.replace("\n", "\r\n").replace("  ", "\t"),
    "escaped-on-one-line": json.dumps(PODS),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_copy_as_people_save_it_meets_the_original(start, form):
    processes = [start(TEXT, 0, 1), start(SAVED[form], 2, name="copy.json")]

    assert [finish(process).stdout for process in processes] == ["7\n7\n", "7\n"]


def test_a_table_as_people_type_it(start):
    table = json.dumps(PODS, sort_keys=True).replace('"1"', '" 1"')

    assert finish(start(table, 0, 1, 2)).stdout == "7\n" * 3


# The codes are those of the vendor's readers: 4 for a file that they cannot load, 6 for a missing
# key, 5 for a version that they lack, and 1 for a bad value.
@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ('"completed"', '"initializing"', 4, ':2: status is "initializing"'),
        ('"status"', '"state"', 4, ':1: the table lacks "status": "completed"'),
        ('"1.2"', '"2.0"', 5, ':3: version is "2.0", but the Ascend910B1 takes 1.0 or 1.2'),
        ('"1.2"', "1.2", 1, ":3: version must be one value in double quotes"),
        ('"version"', '"release"', 6, ":1: the object that starts here lacks version"),
        ('"server_count"', '"version"', 1, ":4: version is given twice"),
        ('"2"', '"3"', 1, ":4: server_count is 3, but server_list has 2"),
        ('"2"', "2", 1, ":4: server_count must be one value in double quotes"),
        ('"rank_id"', '"Rank_Id"', 6, ':12: the key "Rank_Id" must be written "rank_id"'),
        ('"rank_id": "2"', '"rank_id": "0"', 1, ":17: rank_id is 0; each of 0 to 2 must occur"),
        ('"rank_id": "2"', '"rank_id": "3"', 1, ":12: rank_id is 3; each of 0 to 2 must occur"),
        ('"rank_id": "2"', '"rank_id": "-1"', 1, ':12: rank_id is "-1"; it must be a whole'),
        ('"device_id": "2"', '"device_id": "99"', 1, ":10: device_id is 99; it must be below 16"),
        (
            '"device_id": "2"',
            '"device_id": "0"',
            1,
            ":15: device_id 0 of server 节点 1 occurs twice",
        ),
        ("192.0.2.2", "999.1.x", 1, ':11: device_ip is "999.1.x"; it must be an IPv4 or IPv6'),
        ("192.0.2.2", "192.0.2.1", 1, ":26: device_ip 192.0.2.1 occurs twice"),
        ('"device_ip"', '"note"', 1, ":9: with several servers, each device needs a device_ip"),
        ('"节点 1"', '"b"', 1, ":22: server_id b occurs twice"),
        ('"b"', '"c"', 1, ':39: server_list has no server "b"'),
        ('"completed",', '"completed"', 4, ":3: not JSON: expected a comma or }"),
        ('"completed",', '"completed", // ready', 4, ":2: not JSON: expected a name"),
        ('"completed"', '"completed', 4, ":2: not JSON: expected a closing quote"),
        ('"b"', r'"C:\jobs"', 4, ":22: not JSON: expected an escape after the backslash"),
        (TEXT, "", 4, ":1: not JSON: expected a value, found the end of the file"),
        (TEXT, "[" * 100_000, 4, ":1: not JSON: expected at most 32 levels"),
        (TEXT, " " * 2**21, 4, " is larger than 1 MiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_line(start, old, new, code, message):
    result = finish(start(TEXT.replace(old, new, 1), 0))

    assert result.stdout == f"failed with {code}\n"
    assert f"table.json{message}" in result.stderr


@pytest.mark.parametrize(
    ("content", "options", "code", "message"),
    [
        (TEXT.encode("utf-16"), {}, 4, ":1: not UTF-8; save the file in that encoding"),
        (TEXT.encode("gbk"), {}, 4, ":7: not UTF-8"),
        (TEXT, {"name": "table.txt"}, 4, "must have .json at its end"),
        (TEXT, {"HCCL_CPU_SOC": "950"}, 1, "the Ascend950PR takes only 2.0"),
        (json.dumps({**MESH, "rank_count": "3"}), {"HCCL_CPU_SOC": "950"}, 1, "without quotes"),
    ],
    ids=["utf-16", "gbk", "suffix", "old-version-on-950", "quotes-on-950"],
)
def test_a_file_that_the_vendor_refuses(start, content, options, code, message):
    result = finish(start(content, 0, **options))

    assert result.stdout == f"failed with {code}\n"
    assert message in result.stderr


def test_a_missing_table_is_named(hcomm_cpu, member, tmp_path):
    result = hcomm_cpu.run(member, tmp_path / "absent.json", 0)

    assert result.stdout == "failed with 4\n"
    assert "absent.json: No such file" in result.stderr


INITIALISE = """
import ctypes, sys
hccl, comm = ctypes.CDLL("libhccl.so"), ctypes.c_void_p()
hccl.aclrtSetDevice(0)
def init(): return hccl.HcclCommInitClusterInfo(sys.argv[1].encode(), 0, ctypes.byref(comm))
print(init(), init(), hccl.HcclCommDestroy(comm), init(), hccl.HcclCommDestroy(comm))
"""


def test_a_device_takes_one_table_at_a_time(hcomm_cpu, tmp_path):
    command = (sys.executable, "-I", "-S", "-c", INITIALISE, write_table(tmp_path, 1))

    assert hcomm_cpu.must(*command) == "0 7 0 0 0\n"


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(extra=VALUES, escapes=st.booleans(), kept=st.floats(0, 0.999))
def test_any_json_is_read_and_none_that_is_cut_short(start, extra, escapes, kept):
    table = {"extra": extra, **SERVERS, "server_count": "1", "server_list": [server("a", 0)]}
    content = json.dumps(table, ensure_ascii=escapes).encode()

    assert finish(start(content, 0)).stdout == "1\n"
    assert finish(start(content[: int(kept * len(content))], 0)).stdout == "failed with 4\n"
