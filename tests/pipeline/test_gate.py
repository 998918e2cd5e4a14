"""What ships is what passed."""

import json
import os
import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from support.manifests import block, files
from support.toolkits import make_toolkit

HEADER = "kernels/example/add.h"
CHECK = """
import os
from hccl_build.sim import check

@check("example_add_*")
def holds(entry):
    {}
"""


@pytest.fixture(autouse=True)
def no_earlier_passes(starter):
    """The objects are shared with other tests. Their passes are not, since this is a check."""
    starter.write("checks/note.txt", os.urandom(8).hex())


def make_wrong(starter):
    starter.edit(HEADER, "AscendC::Add(left", "AscendC::Sub(left")


def provenance(starter, backend="cpu"):
    (file,) = starter.build_dir.glob(f"{backend}/delivery/**/provenance.json")
    return json.loads(file.read_text())


def reused(starter):
    """How many objects `all` did not run again."""
    result = starter.run("all")
    assert result.returncode == 0, result.stderr
    found = re.search(r"(\d+) of \d+ objects had passed before", result.stdout)
    return int(found[1]) if found else 0


def package_while_editing(starter, stage, turn, file, old, new, *options):
    edited = starter.folder / "edited"
    edited.write_text(file.read_text().replace(old, new))
    editor = [
        sys.executable,
        Path(__file__).with_name("editing.py"),
        stage,
        str(turn),
        edited,
        file,
    ]
    command = [*editor, "all", "--project=project", *options]
    return subprocess.run(command, cwd=starter.folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    "command",
    [
        ["all"],
        ["package"],
        ["package", "--backend=cann", "--cann-root=cann"],
        ["install", "--run", "--install-path=prefix"],
    ],
    ids=" ".join,
)
def test_a_wrong_kernel_is_never_packaged(starter, command):
    make_toolkit(starter.folder / "cann")
    make_wrong(starter)

    result = starter.run(*command)

    assert result.returncode == 1
    assert "error[wrong-result]" in result.stderr
    written = {path.name for path in [*starter.folder.iterdir(), *starter.build_dir.glob("*/*")]}
    assert not written & {"dist", "delivery", "prefix"}


def test_a_package_made_without_verifying_says_so_and_is_not_installed_as_verified(starter):
    make_wrong(starter)

    result = starter.run("package", "--no-verify")

    assert "NOT verified" in result.stdout
    assert provenance(starter)["verification"] == {"status": "skipped"}
    assert "verified=no\n" in (starter.build_dir / "cpu/delivery/package.info").read_text()
    assert starter.run("install", "--run", "--install-path=prefix").returncode == 1
    as_it_is = starter.run("install", "--output=build/cpu", "--run", "--install-path=prefix")
    assert "NOT verified" in as_it_is.stdout


@pytest.mark.parametrize(("backend", "ran"), [("cpu", "objects"), ("cann", "sources")])
def test_provenance_names_what_passed(starter, backend, ran):
    starter.run("package", "--backend", backend, "--cann-root", make_toolkit(starter.folder / "c"))

    record = provenance(starter, backend)["verification"]

    shipped = sorted(starter.build_dir.glob(f"{backend}/delivery/**/*.o"))
    assert (record["status"], record["ran"], len(shipped)) == ("passed", ran, 2)
    assert {each["name"]: each["sha256"] for each in record["objects"]} == {
        path.name: sha256(path.read_bytes()).hexdigest() for path in shipped
    }


def test_only_what_changed_is_run_again_except_by_verify(starter):
    assert (reused(starter), reused(starter)) == (0, 2)
    assert starter.json("verify")["entries_run"] == 2

    starter.edit("kernels/example.toml", '"float32"]', '"float32", "int16"]')
    assert reused(starter) == 2

    starter.write("checks/other.txt", "")
    assert starter.json("verify", "*int16*")["failures"] == []
    assert reused(starter) == 1

    make_wrong(starter)
    assert [starter.run("all").returncode for _ in range(2)] == [1, 1]


def test_a_failure_under_verify_revokes_the_pass(starter):
    starter.write("checks/a.py", CHECK.format('assert "STRICT" not in os.environ'))
    assert starter.run("package").returncode == 0
    assert starter.run("package", env={"STRICT": ""}).returncode == 0

    assert starter.run("verify", "*16*", "--seed=1", env={"STRICT": ""}).returncode == 1

    assert starter.run("package", env={"STRICT": ""}).returncode == 1


def test_a_file_that_a_check_reads_elsewhere_cannot_outlive_a_pass(starter):
    starter.write("checks/a.py", CHECK.format('assert open("project/golden").read() == "right"'))
    starter.write("golden", "right")
    assert starter.run("package").returncode == 0

    starter.write("golden", "wrong")

    assert starter.run("package").returncode == 1


def test_all_that_a_check_uses_is_digested_or_noticed(lab):
    statements = {
        "import helper, numpy.testing, zoneinfo": True,
        "open('project/checks/data/x').read(); os.listdir('project/checks/data')": True,
        "open('project/checks/.hidden').read()": False,
        "sys.path.append('project'); import outside": False,
        "os.listdir('project')": False,
        "import numpy; numpy.fromfile('project/outside.py')": False,
        "os.system(':')": False,
        "open('project/checks/data/x', 'w').write('edited')": False,
    }
    for name in ("checks/helper.py", "checks/data/x", "checks/.hidden", "outside.py"):
        lab.write(name, "")
    script = """if True:
        import os, sys
        from hccl_build.pipeline.check_inputs import CheckInputs
        from hccl_build.workspace import Path, Project, Workspace
        workspace = Workspace(project=Project(Path("project")), build_dir=Path("build"))
        sys.path.append(checks := os.path.abspath("project/checks"))
        for statement in sys.argv[1:]:
            inputs = CheckInputs(workspace)
            exec(compile(statement, f"{checks}/a.py", "exec"))
            print(inputs.are_known())
    """

    command = [sys.executable, "-B", "-c", script, *statements]
    known = subprocess.check_output(command, cwd=lab.folder, text=True).split()

    assert dict(zip(statements, map("True".__eq__, known), strict=True)) == statements


@pytest.mark.parametrize("stage", ["verify", "package"])
def test_an_edit_after_the_build_does_not_reach_the_package(starter, stage):
    header = starter.project / HEADER
    before = sha256(header.read_bytes()).hexdigest()

    result = package_while_editing(starter, stage, 1, header, "::Add(", "::Sub(")

    assert result.returncode == 0, result.stderr
    assert {"name": HEADER, "sha256": before} in provenance(starter)["sources"]
    assert starter.run("package").returncode == 1
    shipped = {p.read_bytes() for p in starter.build_dir.glob("cpu/delivery/**/*.o")}
    wrong = {p.read_bytes() for p in starter.build_dir.glob("cpu/objects/*.o")}
    assert len(shipped - wrong) == 2


def test_an_edit_during_the_build_stops_the_command(starter):
    result = package_while_editing(starter, "build", 1, starter.project / HEADER, "//", "// ")

    assert result.returncode == 1
    assert f"error[source-changed]: {HEADER} changed" in result.stderr


def test_a_fix_between_the_two_builds_does_not_vouch_for_the_wrong_device_object(starter):
    outside = starter.folder / "operation.h"
    outside.write_text("#define OPERATION Sub\n")
    starter.edit(HEADER, "AscendC::Add(left", "AscendC::OPERATION(left")
    starter.edit(HEADER, "namespace example {", f'#include "{outside}"\nnamespace example {{')
    device = "--backend=cann", "--cann-root", make_toolkit(starter.folder / "cann")

    result = package_while_editing(starter, "build", 2, outside, "Sub", "Add", *device)

    assert result.returncode == 1
    assert "error[source-changed]" in result.stderr


def test_an_object_that_is_compiled_every_time_is_not_taken_for_edited(starter):
    probe = '#define LOCAL "local.h"\n#if __has_include(LOCAL)\n#endif\n'
    starter.edit(HEADER, "namespace example {", probe + "namespace example {")
    manifest = starter.write("One.xml", block(files('value="example_add_float32_910B1.o"')))

    device = "--backend=cann", "--cann-root", make_toolkit(starter.folder / "cann")
    result = starter.run("package", manifest, *device)

    assert result.returncode == 0, result.stderr
