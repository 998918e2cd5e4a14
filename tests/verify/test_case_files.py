"""`verify --cases`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hccl_build.catalog.select import select_kernels
from hccl_build.diagnostics import UserError
from hccl_build.project import Project
from hccl_build.verify.plans.case_file import tasks_from_file
from hccl_build.workspace import Workspace

CASE = {
    "operator": '"ALLREDUCE"',
    "dtype": '"FP16"',
    "device_type": '"910B"',
    "topology": "[[[0, 1, 2]]]",
    "count": "100",
}


def text_of(**changes):
    keys = {key: value for key, value in (CASE | changes).items() if value is not None}
    return "[[case]]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


@pytest.fixture(scope="module")
def read(tmp_path_factory, host_rules):
    file = tmp_path_factory.mktemp("cases") / "cases.toml"
    workspace = Workspace(project=Project(), build_dir=file.parent)
    kernels = select_kernels(workspace.catalog)

    def scenarios(content):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [task[0] for task in tasks_from_file(host_rules, file, workspace, kernels, seed=0)]

    return scenarios


@pytest.mark.parametrize(
    ("changes", "ranks", "symbols"),
    [
        ({}, 3, ["aiv_all_reduce_half"]),
        ({"mode": '"OFFLOAD"'}, 3, ["aiv_all_reduce_half", "sk_allreduce_float16"]),
        (
            {"operator": '"Mul"', "device_type": '"310P3"', "topology": None},
            1,
            ["dynamic_mul_float16_v51__kernel0"],
        ),
        ({"device_type": '"950"'}, 3, ["aiv_allreduce_half", "aiv_allreduce_mesh1d_twoshot_half"]),
        (
            {"device_type": '"910_93"', "topology": "{pods = 2, servers = 3, devices = 4}"},
            24,
            ["aiv_all_reduce_cn_half"],
        ),
    ],
)
def test_a_case_goes_to_every_entry_that_could_get_the_call(read, changes, ranks, symbols):
    scenarios = read(text_of(**changes))

    assert sorted(scenario.cases[0].entry.symbol for scenario in scenarios) == symbols
    assert {(scenario.ranks, scenario.cases[0].count) for scenario in scenarios} == {(ranks, 100)}


def test_the_checkers_names_and_ours_mean_the_same_however_they_are_saved(read):
    theirs = text_of(
        dtype='"DATA_TYPE_FP16"', device_type='"DEV_TYPE_910B"', reduction='"REDUCE_MAX"'
    )
    ours = text_of(operator='" allreduce "', dtype='"float16"', reduction='"Max"')

    assert read(ours.replace("\n", "\r\n").encode("utf-8-sig")) == read(theirs)


@pytest.mark.parametrize(
    ("changes", "launches"),
    [
        ({"topology": "{servers = 3, devices = 2}"}, [("aiv_all_reduce_half", 3, False)]),
        (
            {"device_type": '"910_93"', "topology": "[[[0, 1], [0]]]"},
            [("aiv_all_reduce_cn_half", 3, False)],
        ),
        ({"topology": "{devices = 16}"}, [("aiv_all_reduce_half", 2, False)]),
        (
            {"operator": '"ALLTOALL"', "topology": "[[[0], [0]]]"},
            [("aiv_all_to_all_half", 2, False), ("aiv_all_to_all_half", 2, True)],
        ),
        ({"operator": '"ALLTOALL"', "count": "262144"}, [("aiv_all_to_all_vc_half", 1, False)]),
        (
            {"device_type": '"950"', "count": "32769"},
            [("aiv_allreduce_mesh1d_twoshot_half", 1, False)],
        ),
    ],
)
def test_a_case_becomes_the_launches_that_the_host_makes(read, changes, launches):
    cases = [scenario.cases[0] for scenario in read(text_of(**changes))]

    assert [(c.entry.symbol, c.servers, c.drives_network_card) for c in cases] == launches


def test_a_case_that_gets_no_kernel_is_left_out_with_the_reason(lab):
    across = {"topology": "{servers = 2, devices = 2}"}
    cases = lab.write("cases.toml", text_of(**across) + text_of(deterministic="true", **across))

    result = lab.run("verify", "--cases", cases)

    assert "1 cases, 0 failures" in result.stdout or "1 case, 0 failures" in result.stdout
    assert "case 2: a deterministic reduction gets no kernel across 910B servers" in result.stderr


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"operator": '"ALLREDUSE"'}, 'did you mean "ALLREDUCE"'),
        ({"dtype": '"uint8"'}, "no entry does ALLREDUCE of uint8"),
        ({"topology": "[[[0, 0]]]"}, "lists a device twice"),
        ({"topology": "[[[0, 1, 2], [0]]]"}, "different numbers of devices"),
        ({"count": None}, "takes one count"),
        ({"count": str(1 << 50)}, "MiB of memory"),
        ({"operator": '"ADD"', "device_type": '"910"'}, "runs on one device"),
        ({"operator": '"ADD"', "topology": None, "count": str(1 << 31)}, "at most 2147483647"),
        ({"topology": None}, "needs a topology"),
        ({"topology": "{servers = 48, devices = 16}"}, "at most 512 ranks"),
        ({"device_type": '"Ascend310P3"'}, "on some of 910B1"),
        (
            {"operator": '"BATCH_SEND_RECV"', "device_type": '"950"', "count": None}
            | {"topology": "{devices = 9}", "counts": str([[1] * 9] * 9)},
            "more than the 16 sends and receives",
        ),
        ({"root": "3"}, "not one of the 3 ranks"),
        ({"cuont": "3"}, "cuont"),
        ({"operator": '"ALLTOALLV"', "count": None, "counts": "[1, 2, 3]"}, "a row of counts"),
    ],
)
def test_each_wrong_case_is_named(read, changes, words):
    with pytest.raises(UserError) as raised:
        read(text_of(**changes) + text_of() + text_of(**changes))

    first, third = map(str, raised.value.diagnostics)
    assert "cases.toml" in first
    assert "case 1: " in first
    assert "case 3: " in third
    assert words in first


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("operator", '"hccl_cmd_gather"'),
        ("dtype", '"DATA_TYPE_FP17"'),
        ("topology", "[[[0, 0]]]"),
        ("count", str(1 << 50)),
        ("root", "3"),
        ("counts", "[1, 2, 3]"),
    ],
)
def test_a_mistake_is_placed_on_the_line_of_its_key(read, key, value):
    text = text_of() + text_of(**{key: value})

    with pytest.raises(UserError) as raised:
        read(text)

    (diagnostic,) = raised.value.diagnostics
    assert text.splitlines()[diagnostic.location.line - 1] == f"{key} = {value}"


VALUES = ["0", "-1", "2", "1e3", "true", '""', '"SEND"', "[]", "[[]]", "[[[]]]", "[0, 0, 0]", "{}"]
KEYS = [*CASE, "counts", "root", "src_rank", "dst_rank", "core_limit", "repeat", "mode"]


@given(st.dictionaries(st.sampled_from(KEYS), st.sampled_from([None, *VALUES]), max_size=3))
def test_any_case_gives_scenarios_or_a_message(read, changes):
    try:
        outcome = read(text_of(**changes))
    except UserError as error:
        outcome = error.diagnostics
    assert outcome


def test_uneven_and_zero_counts_run(lab):
    uneven = {"count": None, "dtype": '"INT32"'}
    cases = lab.write(
        "cases.toml",
        text_of(operator='"ALLTOALLV"', counts="[[0, 5, 1], [0, 0, 0], [9000, 2, 3]]", **uneven)
        + text_of(operator='"REDUCE_SCATTER_V"', counts="[7, 0, 33]", **uneven)
        + text_of(operator='"SEND"', device_type='"950"', src_rank="2", repeat="3"),
    )

    result = lab.run("verify", "--cases", cases)

    assert "3 entries run on the CPU model, 5 cases, 0 failures" in result.stdout


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("device_type", "DEV_TYPE_NOSOC"),
        ("dtype", "INT128"),
        ("operator", "GATHER"),
        ("reduction", "REDUCE_PROD"),
    ],
)
def test_a_name_of_the_checker_that_no_kernel_has_is_refused(read, key, name):
    with pytest.raises(UserError, match=rf'no-entry.*no kernel has the [a-z ]+ "{name}"'):
        read(text_of(**{key: f'"{name}"'}))


def test_the_names_of_hccl_are_accepted_too(read):
    (scenario,) = read(
        text_of(
            operator='"HCCL_CMD_ALLREDUCE"',
            dtype='"HCCL_DATA_TYPE_BFP16"',
            reduction='"HCCL_REDUCE_MIN"',
        )
    )

    case = scenario.cases[0]
    assert (case.entry.symbol, case.reduction) == ("aiv_all_reduce_bfloat16_t", 3)
