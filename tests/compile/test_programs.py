"""`cc`: host code and kernels in one program."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support import CHECKOUT, hccl_build
from support.workshop import line_of

PROGRAMS = Path(__file__).with_name("programs")
LAUNCHES = PROGRAMS / "launches.asc"
PRINTED = 'k<<<1, 0, s>>>(") on Ascend910B3: 1 2 3 4 5 6 7 8 9 10'


def cc(folder, *arguments):
    return hccl_build("cc", *arguments, "--soc", "ascend910b3", cwd=folder)


def run(*command):
    return subprocess.run(command, env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cc") / "a folder, with 'odd' $signs"
    folder.mkdir()
    sources = (LAUNCHES, PROGRAMS / "elsewhere.cpp")
    result = cc(folder, *sources, "-o", "demo", "-DFROM_THE_COMMAND_LINE=6")
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["demo", "demo.libs"]
    return folder / "demo"


def test_every_form_of_launch_runs_with_its_arguments(built):
    result = run(built)

    assert (result.returncode, result.stdout, result.stderr) == (0, PRINTED, "")


def test_a_finding_names_the_users_line_and_fails_the_program(built):
    result = run(built, "race")

    assert result.returncode == 1
    assert line_of(LAUNCHES, "// The store.") in result.stderr


def test_a_program_can_be_moved_alone_or_with_its_folder(built, tmp_path):
    assert run(shutil.copy(built, tmp_path)).stdout == PRINTED

    moved = built.parent.rename(tmp_path / "moved")
    try:
        assert run(moved / built.name).stdout == PRINTED
    finally:
        moved.rename(built.parent)


def test_a_program_that_calls_collectives_gets_their_kernels(tmp_path):
    assert cc(tmp_path, CHECKOUT / "examples/all_reduce.c", "-o", "demo", "-lhccl").returncode == 0

    result = run(tmp_path / "demo")

    assert result.returncode == 0, result.stderr
    assert (tmp_path / "demo.libs/hccl_aiv_all_reduce_op.o").exists()


@pytest.mark.parametrize(
    "wrong", ["k\n<<<1, 0,\n\n\n\n\n\n\n\n\n\n nullptr>>>(\nmisspelt);", "k<<<1 /* misspelt */;"]
)
def test_a_compile_error_names_its_line_and_leaves_no_program(tmp_path, wrong):
    source = tmp_path / "wrong.asc"
    source.write_text(f"__global__ void k(int) {{}}\nint main() {{\n{wrong}\n}}\n")

    result = cc(tmp_path, source, "-o", "demo")

    assert result.stderr.startswith(f"{line_of(source, 'misspelt')}: error[compile-error]")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [source])


@pytest.mark.parametrize("output", ["main.asc", "notes.txt", "link"])
def test_the_output_lands_neither_on_a_source_nor_on_another_kind_of_file(tmp_path, output):
    for name in ("main.asc", "notes.txt"):
        (tmp_path / name).write_text("int main() {}")
    (tmp_path / "link").symlink_to("main.asc")

    result = cc(tmp_path, "main.asc", "-o", output)

    assert result.returncode == 2
    assert (tmp_path / output).read_text() == "int main() {}"
