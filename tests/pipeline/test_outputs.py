"""No output option lands on an input, or on a file of another kind."""

from pathlib import Path

import pytest

from hccl_build.diagnostics import UsageError
from hccl_build.outputs import OutputFile, check_outputs
from support.manifests import invoke

VALUES = 'struct = "Mc2InitTiling"\n'


def report(path, option="--report"):
    return OutputFile(option, Path(path), "a report", lambda head: head.startswith(b"report"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inputs").mkdir()
    for name, text in {"in": "report", "old": "report 1", "empty": "", "notes": "mine"}.items():
        Path(name).write_text(text)
    Path("hard").hardlink_to("in")
    links = {"soft": "in", "via": "inputs", "dangling": "inputs/new", "inputs/out": "../old"}
    for name, target in {**links, "to-notes": "notes"}.items():
        Path(name).symlink_to(target)


@pytest.mark.parametrize(
    "path",
    ["in", "via/../in", "hard", "soft", "via/new", "dangling", "inputs/out", "notes", "to-notes"],
)
def test_refused(folder, path):
    with pytest.raises(UsageError, match=f"--report {path} "):
        check_outputs([report(path)], [Path("in"), None, Path("inputs")])


@pytest.mark.parametrize("path", ["new", "new/deeper", "old", "empty", "/dev/null"])
def test_allowed(folder, path):
    check_outputs([report(path)], [Path("in"), Path("inputs")])


def test_two_outputs_cannot_share_a_file(folder):
    with pytest.raises(UsageError, match="the file of --first"):
        check_outputs([report("new", "--first"), report("inputs/../new")], [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", "--cases=project/mine", "--junit=project/mine"],
        ["verify", "--junit", "project/packaging/Example.xml"],
        ["verify", "--html", "project/kernels/example/add.h"],
        ["verify", "--html", "project/mine"],
        ["tiling", "encode", "project/values.toml", "-o", "project/mine"],
    ],
    ids=" ".join,
)
def test_the_commands_are_guarded(starter, arguments):
    starter.write("mine", "<html>mine</html>")
    starter.write("values.toml", VALUES)
    before = {path: path.read_bytes() for path in starter.project.rglob("*") if path.is_file()}

    result = invoke(*arguments, "--project=project", cwd=starter.folder)

    assert result.exit_code == 2, result.stderr
    assert {path: path.read_bytes() for path in before} == before


def test_earlier_outputs_are_replaced(starter):
    values = starter.write("values.toml", VALUES)
    for form in (["--hex"], [], []):
        assert invoke("tiling", "encode", values, "-o", starter.folder / "b", *form).exit_code == 0
    for _ in range(2):
        assert starter.run("verify", "*16*", "--junit=r.xml", "--html=r.html").returncode == 0
