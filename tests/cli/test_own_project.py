"""A kernel author's first hour: `init`, `doctor` and completion."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import html

from support import CHECKOUT, hccl_build, program
from support.manifests import invoke
from support.toolkits import make_toolkit
from support.workshop import line_of

FAMILY = "kernels/example.toml"


@pytest.fixture
def starter(lab):
    assert invoke("init", lab.project).exit_code == 0
    return lab


def test_the_new_project_is_built_verified_and_packaged(starter):
    result = starter.run("all")

    assert (result.returncode, result.stderr) == (0, "")
    assert "verify: 6 entries " in result.stdout
    (package,) = starter.build_dir.glob("cpu/dist/*example*_0.1.0_*.run")
    subprocess.run([package, "--run", f"--install-path={starter.folder}/to"], check=True)
    assert len(list(starter.folder.glob("to/cann/example/*.o"))) == 6
    assert starter.run("validate", "--strict").returncode == 0
    assert "6 of 6 objects had passed before" in starter.run("all").stdout


def test_it_builds_for_the_device_too(starter):
    result = starter.run("all", "--backend=cann", "--cann-root", make_toolkit(starter.folder / "c"))

    assert result.returncode == 0, result.stderr
    assert "the sources of its objects passed" in result.stdout
    assert list(starter.build_dir.glob("cann/dist/*example*.run"))


def test_a_dtype_or_a_soc_is_one_line(lab):
    lab.init_with_add_only()
    lab.edit(FAMILY, '"float32"]', '"float32", "int16"]')
    lab.edit(FAMILY, '"950"]', '"950", "910_93"]')

    report = lab.json("verify", "*int16_950", "*float16_910_93")

    assert (report["entries_run"], report["failures"]) == (2, [])


def test_its_check_tells_a_wrong_kernel(starter):
    starter.edit("src/relu.cpp", "LeakyRelu(output", "Muls(output")

    (failure,) = starter.json("verify", "*relu_float32")["failures"]

    assert failure["kind"] == "wrong-result"


def test_a_deleted_wait_shows_as_the_example_promises(starter):
    header = starter.edit("kernels/example/add.h", "WaitFor<HardEvent::MTE2_V>(pipe);", "")

    (failure,) = starter.json("verify", "*float32_950")["failures"]

    assert (failure["kind"], failure["location"]) == ("pipe-race", line_of(header, "C::Add("))


def test_objects_with_the_same_entry_are_each_compared_with_their_own_profile(starter):
    starter.edit(
        FAMILY, '"example_relu_{dtype}"', '"example_relu_{dtype}_{n}"\naxes.n = ["2", "4"]'
    )
    rows = starter.json("profile", "*relu_float32*")
    for row in rows:
        row["estimate_us"] *= int(row["kernel"][-3])
    (starter.folder / "old.json").write_text(json.dumps(rows[1:]))

    starter.run("profile", "*relu_float32*", "--html=new.html", "--against=old.json")

    ratios = [
        [cell.text.strip() for cell in section.xpath(".//td[last()]")]
        for section in html.parse(starter.folder / "new.html").xpath("//section")
    ]
    assert ratios == [["It has no such case", *["0.50x"] * 5], ["0.25x"] * 6]


def test_a_race_names_auto_sync_only_if_that_removes_it(starter):
    starter.edit(
        "src/relu.cpp", "LeakyRelu(output", "Abs(output, input, 8); AscendC::LeakyRelu(output"
    )
    starter.edit("kernels/example/add.h", "WaitFor<HardEvent::MTE2_V>(pipe);", "")

    def needs():
        findings = starter.json("verify", "*relu_float32", "*add_float32_950")["findings"]
        return {finding["message"].partition("; ")[2] for finding in findings}

    assert needs() == {
        "without auto_sync, it needs PipeBarrier<PIPE_V>",
        "it needs the event MTE2_V",
    }
    starter.edit(FAMILY, 'source = "src/relu.cpp"', 'source = "src/relu.cpp"\nauto_sync = true')
    assert needs() == {"it needs the event MTE2_V"}


def test_a_forgotten_project_option_is_pointed_out(starter):
    forgotten = invoke("list", cwd=starter.project)
    given = invoke("list", "--project=.", cwd=starter.project)

    assert "warning[unused-project]" in forgotten.stderr
    assert given.stderr == invoke("list", cwd=CHECKOUT).stderr == ""


def test_init_overwrites_nothing(workshop):
    mine = workshop.write(FAMILY, "mine")

    result = hccl_build("init", workshop.project)

    assert result.stderr.startswith(f"{mine}: error[project-exists]")
    assert [path.read_text() for path in workshop.project.rglob("*.*")] == ["mine"]


def test_doctor_shows_what_it_found(workshop):
    toolkit = make_toolkit(workshop.folder / "cann", "8.x")
    (toolkit / "compiler").mkdir()
    (toolkit / "compiler/version.info").write_text("Version=8.1.RC1\n")

    result = workshop.run("doctor", "--backend=cann", "--cann-root", toolkit, env={"CXX": "g++"})

    assert result.returncode == 0
    for fact in (program("g++"), "gcc version", "CANN 8.1.RC1", "8.x layout", str(workshop.cache)):
        assert fact in result.stdout


def test_doctor_fails_on_a_compiler_that_cannot_compile(workshop):
    result = workshop.run("doctor", env={"CXX": "false"})

    assert result.returncode == 1
    assert "cannot compile C++17" in result.stdout


def test_doctor_says_what_to_install(workshop):
    result = workshop.run("doctor", "--cann-root=none", env={"PATH": "/nonexistent", "CXX": ""})

    assert result.returncode == 1
    for remedy in ("apt-get install g++", "apt-get install distcc", "--cann-root"):
        assert remedy in result.stdout


def test_a_second_block_is_worked_on_only_when_named(lab):
    lab.init_with_add_only()
    family = (lab.project / FAMILY).read_text().replace("example_add", "other")
    family = family.replace('"other.cpp.j2"', '"example_add.cpp.j2"\nblock = "Other"')
    lab.write("kernels/other.toml", family)

    def families(*options):
        return {kernel["family"] for kernel in lab.json("list", *options)}

    assert (families(), families("--block=other")) == ({"example_add"}, {"other"})
    assert lab.json("verify", "*32_950", "--block=Other")["entries_run"] == 1
    assert "error[unknown-block]" in lab.run("build", "--block=Othre").stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ver", ["verify"]),
        ("build --dry", ["--dry-run"]),
        ("build --soc 910B2", ["910B2", "910B2C"]),
        ("verify hccl_aiv_sy", ["hccl_aiv_sync_op"]),
        ("list --project project example_add_float16_95", ["example_add_float16_950"]),
    ],
)
def test_bash_completes(starter, typed, offered):
    session = f"""
        eval "$(_HCCL_BUILD_COMPLETE=bash_source hccl-build)"
        COMP_WORDS=(hccl-build {typed}) COMP_CWORD={len(typed.split())}
        _hccl_build_completion hccl-build
        echo "${{COMPREPLY[@]}}"
    """
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    shown = subprocess.check_output([program("bash"), "-c", session], cwd=starter.folder, env=env)

    assert shown.decode().split() == offered
