import json
from collections import defaultdict
from itertools import pairwise

import pytest
from lxml import html

from support import hccl_build

ALL_GATHER = "hccl_ag_superkernel_float16"
SWEEP = (ALL_GATHER, "--soc=910B1", "--ranks=4", "--sizes=4k, 1MiB")
COSTS = "kernels/profile/costs.toml"


def test_a_sweep_counts_what_an_all_gather_must_move_and_draws_it(lab):
    rows = lab.json("profile", *SWEEP)
    (lab.folder / "<old>.json").write_text(json.dumps(rows), encoding="utf-8-sig")
    lab.write(COSTS, "[Ascend910b]\nlink_gbps = 9.15")

    result = lab.run("profile", *SWEEP, "--trace=t.json", "--html=p.html", "--against=<old>.json")

    small, large = rows
    assert (small["bytes"], large["bytes"]) == (4 << 10, 1 << 20)
    assert large["busiest_link_bytes"] == pytest.approx(256 << 10, rel=0.01)
    assert large["bus_gbps"] == pytest.approx((768 << 10) / large["estimate_us"] / 1000)
    assert "bottleneck: link bandwidth" in result.stdout
    assert "no device has calibrated" in result.stdout

    page = html.parse(lab.folder / "p.html")
    assert len(page.xpath("//section[1]//figure")) == 2
    assert "<old>.json" in page.xpath("//th/text()")[7]
    assert 1.3 < float(page.xpath("//section[1]//tr[3]/td[last()]/text()")[0].strip("x \n")) < 2

    tracks = defaultdict(list)
    for event in json.loads((lab.folder / "t.json").read_text())["traceEvents"]:
        if event["ph"] == "X" and event["pid"]:
            tracks[event["pid"], event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
    assert {pid for pid, _ in tracks} == {1, 2, 3, 4}
    assert all(a[1] <= b[0] + 1e-6 for track in tracks.values() for a, b in pairwise(sorted(track)))


def test_a_case_file_replaces_the_sweep(lab):
    cases = lab.write(
        "cases.toml",
        '[[case]]\noperator = "ALLGATHER"\ndtype = "FP16"\ndevice_type = "910B"\ncount = 512\n'
        'mode = "OFFLOAD"\ntopology = [[[0, 1]]]',
    )

    (row,) = lab.json("profile", ALL_GATHER, "--cases", cases)

    assert row["case"] == "all_gather, 512 float16, graph mode, 2 ranks, on 910B1"


def test_a_projects_checks_are_profiled_unless_they_fail(lab):
    assert hccl_build("init", lab.project).returncode == 0
    rows = lab.json("profile", "*relu_float32")
    lab.edit("src/relu.cpp", "LeakyRelu(output", "Muls(output")

    wrong = lab.run("profile", "*relu_float32", "--json")

    assert [row["moved_bytes"] for row in rows] == [8 * n for n in (1, 1, 2048, 2048, 10001, 10001)]
    assert (wrong.returncode, json.loads(wrong.stdout)) == (1, [])
    assert "error[wrong-result]" in wrong.stderr


@pytest.mark.parametrize(
    ("costs", "option", "words"),
    [
        ("[910B]\nlink_gbs = 1", "--ranks=2", "costs.toml:2: error[bad-key]"),
        ("[910C]\nlink_gbps = 1", "--ranks=2", 'unknown generation "910C"'),
        ("", "--sizes=1T", "is not a size"),
        ("", "--sizes=900G", "error[too-large]"),
        ("", "--ranks=700", "error[no-entry]"),
        ("", f"--trace=project/{COSTS}", "costs.toml"),
    ],
)
def test_a_mistake_is_named(lab, costs, option, words):
    lab.write(COSTS, costs)

    result = lab.run("profile", ALL_GATHER, option)

    assert result.returncode != 0
    assert words in result.stderr
