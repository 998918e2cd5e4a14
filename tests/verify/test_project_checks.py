"""A project's own checks and waivers, under `verify` and `package`."""

import json
import shlex

import pytest
from lxml import etree

from hccl_build.diagnostics import UserError
from hccl_build.project import Project
from hccl_build.verify.project_checks import project_tasks
from hccl_build.verify.waivers import load_waivers
from support import CHECKOUT, hccl_build
from support.workshop import Workshop, line_of

FAMILY = """
[family.scale]
name = "scale_{soc}"
source = "scale.cpp"
socs = "{soc}"
axes.soc = ["910B1", "950"]
entries = [{ symbol = "scale", dtypes = "float32" }]
"""
CHECK = """
from contextlib import suppress
from dataclasses import replace
import numpy as np
from hccl_build.sim import Cluster, check
from factors import FACTOR

@check("scale_*", count=[1, 300, 1000], blocks=[1, 4])
def halves(entry, count, blocks):
    print("this must stay out of the JSON")
    with Cluster(entry.soc) as cluster:
        x = cluster[0].tensor(cluster.random.normal(size=count).astype(entry.dtype))
        y = cluster[0].empty(count, entry.dtype)
        cluster[0].launch(entry, x, y, count, FACTOR, blocks=blocks)
        cluster.run()
        np.testing.assert_array_equal(y.numpy(), x.numpy() * FACTOR)
"""
SOURCE = (CHECKOUT / "examples/scale/scale.cpp").read_text()
RACING = SOURCE.replace("factor, length);", "1.0f, length);\nMuls(out, out, factor, length);")
SWALLOWING = """
    with suppress(Exception), Cluster("950") as cluster:
        cluster[0].launch(replace(entry, export="absent"), None, None, 0, 0, blocks=1)
        cluster.run()
"""
BOTH = ["scale_910B1.o", "scale_950.o"]


def project_in(workshop, source=SOURCE, check=CHECK):
    workshop.write("kernels/scale.toml", FAMILY)
    workshop.write("scale.cpp", source)
    workshop.write("checks/factors.py", "FACTOR = 0.5")
    workshop.write("checks/scale.py", check)
    return workshop


def test_a_check_runs_for_each_entry_and_combination(lab):
    report = project_in(lab).json("verify", "scale_*")

    assert (report["entries_run"], report["cases"], report["failures"]) == (2, 12, [])
    assert sorted(path.name for path in (lab.project / "checks").iterdir()) == [
        "factors.py",
        "scale.py",
    ]


@pytest.fixture(scope="module")
def two_bugs(tmp_path_factory):
    """A race, and a wrong last element in every tile but the first."""
    source = RACING.replace("out, factor, length)", "out, factor, length - (at > 0))")
    workshop = project_in(Workshop(tmp_path_factory.mktemp("two-bugs")), source)
    return workshop, workshop.json("verify", "scale_*", "--seed=5", "--junit=junit.xml")


def test_each_distinct_finding_is_reported_once_with_its_objects(two_bugs):
    workshop, report = two_bugs

    assert [(f["kind"], f["location"], f["objects"]) for f in report["findings"]] == [
        ("pipe-race", line_of(workshop.project / "scale.cpp", "Muls(out, out"), BOTH),
        ("wrong-result", line_of(workshop.project / "checks/scale.py", "assert_array"), BOTH),
    ]
    assert report["findings"][1]["case"] == "halves(count=300, blocks=1), float32 on 910B1"
    assert len(report["failures"]) == 4
    assert etree.parse(workshop.folder / "junit.xml").getroot().get("failures") == "2"


def test_a_replay_runs_one_case_on_the_same_inputs(two_bugs):
    workshop, report = two_bugs
    failure = report["failures"][-1]

    result = hccl_build(*shlex.split(failure["replay"])[1:], "--json", cwd=workshop.folder)

    again = json.loads(result.stdout)
    assert (again["entries_run"], again["cases"], again["failures"][-1]) == (1, 1, failure)


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("pass", "unchecked", "nothing launches this entry"),
        ("Cluster('950')[0].launch(entry, None, None, 0, 0, blocks=1)", "unchecked", "nothing"),
        ("Cluster('950')[0].launch(entry, None, None, -1, 0, blocks=1)", "bad-arguments", "count"),
        ("assert entry.soc == 'other'", "wrong-result", "assert entry.soc == 'other'"),
        (SWALLOWING, "bad-object", "absent"),
        ("return entry.soc == 'other'", "check-error", "returned False"),
        ("raise SystemExit(0)", "check-error", "SystemExit"),
        ("import os; os._exit(0)", "crash", "exit status 0"),
    ],
)
def test_a_check_that_shows_nothing_is_a_failure(lab, body, kind, words):
    project_in(lab, check=CHECK.partition("@check")[0] + f"@check('*_950')\ndef c(entry): {body}")

    (failure,) = lab.json("verify", "scale_950")["failures"]

    assert failure["kind"] == kind
    assert words in failure["message"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def broken(:", r"bad-check\]: SyntaxError"),
        ("import nowhere", "No module named 'nowhere'"),
        ("@check\ndef c(entry): pass", "needs a pattern"),
        ("@check('*', size=[])\ndef c(entry): pass", '"size" has no values'),
        ("@check('*', size=8)\ndef c(entry): pass", '"size" must be a list'),
        ("@check('scale_951')\ndef c(entry): pass", r'(?s)no object matches.*"scale_950"'),
    ],
)
def test_a_faulty_file_of_checks_is_refused_with_its_line(lab, text, words):
    workspace = project_in(lab, check=f"\ufefffrom hccl_build.sim import check\r\n{text}").workspace

    with pytest.raises(UserError, match=words) as raised:
        project_tasks(workspace.project, workspace.catalog, [], seed=0)

    assert str(raised.value).startswith(f"{lab.project}/checks/scale.py:2: ")


def waiver(**changes):
    keys = {"kind": "pipe-race", "at": "scale.cpp", "reason": "it is harmless"} | changes
    return "[[waiver]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def test_a_waived_finding_is_counted_and_an_idle_waiver_is_reported(lab):
    project_in(lab, RACING)
    line = line_of(lab.project / "scale.cpp", "Muls(out, out").rpartition("/")[2]
    lab.write("checks/waivers.toml", waiver(at=line, objects="*_950") + waiver(at="scale.cpp:1"))

    waived, other = (lab.run("verify", name) for name in ("scale_950", "scale_910B1"))

    assert (waived.returncode, other.returncode) == (0, 1)
    assert waived.stdout.endswith("6 cases, 0 failures, 1 waived\n")
    for result in (waived, other):
        assert result.stderr.count("warning[unused-waiver]") == 1
        assert "waivers.toml:6: warning[unused-waiver]" in result.stderr


@pytest.mark.parametrize(
    ("changes", "line", "words"),
    [
        ({"kind": " Wrong-Result"}, 2, "cannot be waived"),
        ({"at": "add.h:first"}, 3, "is not a place"),
        ({"reason": " "}, 4, "the reason is empty"),
        ({"object": "*"}, 5, 'did you mean "objects"'),
    ],
)
def test_a_faulty_waiver_is_refused_with_its_line(lab, changes, line, words):
    lab.write("checks/waivers.toml", waiver(**changes))

    with pytest.raises(UserError, match=f"(?s)waivers.toml:{line}: .*{words}"):
        load_waivers(Project(lab.project))


def test_a_failing_check_stops_the_package_even_after_a_pass(lab):
    hccl_build("init", lab.project)
    assert lab.run("package", "--format=tar").returncode == 0
    lab.write("checks/more.py", "from hccl_build.sim import *\n@check('*')\ndef c(entry): assert 0")

    result = lab.run("package", "--format=tar")

    assert result.returncode == 1
    assert "more.py:3: error[wrong-result]" in result.stderr
