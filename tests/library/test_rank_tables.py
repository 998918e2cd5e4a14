import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.library import finish


def server(name, *ranks):
    devices = [
        {"device_id": str(device), "device_ip": f"192.0.2.{rank}", "rank_id": str(rank)}
        for device, rank in enumerate(ranks)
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
TEXT = json.dumps(PODS, indent=2, ensure_ascii=False)


@pytest.fixture
def start(hcomm_cpu, member, tmp_path):
    def started(content, *ranks, name="table.json", **variables):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hcomm_cpu.start(
            member, name, *ranks, cwd=tmp_path, HCCL_CPU_JOB=tmp_path, **variables
        )

    return started


@pytest.mark.parametrize(("soc", "table"), [("910B", SERVERS), ("910_93", PODS), ("950", MESH)])
def test_each_version(start, soc, table):
    assert finish(start(json.dumps(table), 0, 1, 2, HCCL_CPU_SOC=soc)).stdout == "7\n" * 3


SAVED = {
    "byte-order-mark": TEXT.encode("utf-8-sig"),
    "crlf-and-tabs": TEXT.replace("\n", "\r\n").replace("  ", "\t"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "escaped-on-one-line": json.dumps(PODS),
    "bare-numbers": TEXT.replace('"1"', "1").replace('"1.2"', "1.2"),
}
RETYPED = {
    "gbk": TEXT.encode("gbk"),
    "sorted-keys": json.dumps(PODS, sort_keys=True),
    "spaces-and-capitals": TEXT.replace('"completed"', '"Completed "').replace('"1"', '" 1"'),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_copy_as_people_save_it_meets_the_original(start, form):
    processes = [start(TEXT, 0, 1), start(SAVED[form], 2, name="copy.json")]

    assert [finish(process).stdout for process in processes] == ["7\n7\n", "7\n"]


@pytest.mark.parametrize("form", RETYPED)
def test_a_table_as_people_type_it(start, form):
    assert finish(start(RETYPED[form], 0, 1, 2)).stdout == "7\n" * 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"completed"', '"initializing"', ':2: status is "initializing"'),
        ('"1.2"', '"1.1"', ':3: version is "1.1"; it must be 1.0, 1.2 or 2.0'),
        ('"version"', '"release"', ":1: the object that starts here lacks version"),
        ('"status"', '"version"', ":3: version is given twice"),
        ('"2"', '"3"', ":4: server_count is 3, but server_list has 2"),
        ('"rank_id": "2"', '"rank_id": "0"', ":17: rank_id is 0; each of 0 to 2 must occur once"),
        ('"rank_id": "2"', '"rank_id": "3"', ":12: rank_id is 3; each of 0 to 2 must occur once"),
        ('"rank_id": "2"', '"rank_id": "-1"', ':12: rank_id is "-1"; it must be a whole number'),
        ('"b"', '"c"', ':39: server_list has no server "b"'),
        ('"completed",', '"completed"', ":3: not JSON: expected a comma or }"),
        ('"completed",', '"completed", // ready', ":2: not JSON: expected a name"),
        ('"completed"', '"completed', ":2: not JSON: expected a closing quote"),
        ('"b"', r'"C:\jobs"', ":22: not JSON: expected an escape after the backslash, found 'j'"),
        (TEXT, "", ":1: not JSON: expected a value, found the end of the file"),
        (TEXT, "[" * 100_000, ":1: not JSON: expected at most 32 levels"),
        (TEXT, " " * 2**21, " is larger than 1 MiB"),
        (TEXT, '{"version": "1.0", "server_list": []}', " lists no rank"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(start, old, new, message):
    result = finish(start(TEXT.replace(old, new, 1), 0))

    assert result.stdout == "failed with 1\n"
    assert f"table.json{message}" in result.stderr


def test_a_missing_table_is_named(hcomm_cpu, member, tmp_path):
    result = hcomm_cpu.run(member, tmp_path / "absent.json", 0)

    assert result.stdout == "failed with 1\n"
    assert "absent.json: No such file" in result.stderr


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(extra=VALUES, escapes=st.booleans(), kept=st.floats(0, 0.999))
def test_any_json_is_read_and_none_that_is_cut_short(start, extra, escapes, kept):
    table = {"extra": extra, "version": "1.0", "server_list": [server("a", 0)]}
    content = json.dumps(table, ensure_ascii=escapes).encode()

    assert finish(start(content, 0)).stdout == "1\n"
    assert ": not JSON: " in finish(start(content[: int(kept * len(content))], 0)).stderr
