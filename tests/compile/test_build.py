import json
import shlex
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from support import CHECKOUT, program
from support.workshop import ADD_INT8, ONE_SHOT, Workshop, line_of

BOTH = [f"{ADD_INT8}.o", f"{ONE_SHOT}.o"]


def test_an_object_is_a_marked_library_that_exports_its_entries(workshop):
    workshop.run("build", ADD_INT8)

    with workshop.object_file().open("rb") as stream:
        elf = ELFFile(stream)
        symbols = {symbol.name for symbol in elf.get_section_by_name(".dynsym").iter_symbols()}
        assert elf["e_type"] == "ET_DYN"
    assert {"hccl_cpu_object", "add_Ascend910_int8_210000000"} <= symbols


def test_the_recorded_command_makes_the_same_object(workshop):
    workshop.run("build", ADD_INT8)
    built = workshop.object_file().read_bytes()
    workshop.object_file().unlink()

    (command,) = json.loads((workshop.build_dir / "cpu/compile_commands.json").read_text())
    subprocess.run(command["arguments"], cwd=command["directory"], check=True)

    assert workshop.object_file().read_bytes() == built


def test_awkward_folder_names_give_the_same_object(tmp_path):
    header = "kernels/base/transfer.h"
    objects = []
    for name in ("plain", "算子 库: $HOME 'a' | #1"):
        workshop = Workshop(tmp_path / name)
        workshop.write(header, (CHECKOUT / header).read_text())
        assert workshop.json("build", ADD_INT8, "--no-cache")["compiled"]
        objects.append(workshop.object_file().read_bytes())

    assert objects[0] == objects[1]
    assert str(CHECKOUT).encode() not in objects[0]


@pytest.mark.parametrize("env", [{"PATH": "/nonexistent", "CXX": ""}, {"CXX": "no-such-compiler"}])
def test_a_missing_compiler_gets_a_remedy(workshop, env):
    result = workshop.run("build", ADD_INT8, env=env)

    assert result.returncode == 1
    assert result.stderr.count("error[no-compiler]") == 1
    assert "install g++" in result.stderr


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_compile_error_is_one_message_with_its_line(workshop, compiler):
    header = workshop.edit("kernels/base/span.h", "a < b ? a : b", "a < b ? a : misspelt")

    result = workshop.run("build", *BOTH, env={"CXX": program(compiler)})

    assert result.returncode == 1
    assert result.stderr.startswith(f"{line_of(header, 'misspelt')}: error[compile-error]")
    assert f"(while building {ADD_INT8}.o and 1 more)" in result.stderr
    assert len(result.stderr.splitlines()) == 2


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_type_that_the_architecture_lacks_is_blamed_on_the_calling_line(workshop, compiler):
    workshop.edit("templates/macros.j2", "{{ kernel.architecture.arithmetic(dtype) }}", "Native")

    result = workshop.run("build", ADD_INT8, env={"CXX": program(compiler)})

    call = line_of(CHECKOUT / "kernels/base/operations.h", "AscendC::Add(")
    assert result.stderr.startswith(f"{call}: error[compile-error]")
    assert "this architecture has no Add for this type" in result.stderr


def test_clang_builds_kernels_that_verify_without_a_warning(lab):
    patterns = [*BOTH, "hccl_aiv_sync_op", "hccl_aiv_all_to_all_vc_op", "MemSet*910b"]

    result = lab.run("verify", *patterns, env={"CXX": program("clang++")})

    assert (result.returncode, result.stderr) == (0, "")


def test_one_failure_hides_neither_other_failures_nor_good_objects(workshop):
    first = workshop.edit("kernels/dynamic/elementwise.h", "own.bytes == 0", "misspelt")
    second = workshop.edit("kernels/collective/lane.h", "= 16;", "= misspelt;")

    result = workshop.run("build", *BOTH, "MemSet*910", "-j1")

    places = [line.partition(": error[")[0] for line in result.stderr.splitlines()[::2]]
    assert places == [line_of(first, "misspelt"), line_of(second, "misspelt")]
    assert workshop.json("build", "MemSet*910")["up_to_date"]


@pytest.mark.parametrize("victim", ["g++", "cc1plus"])
def test_a_killed_compiler_is_explained(workshop, victim):
    dying = workshop.script(victim, "kill -9 $$")
    compiler = dying if victim == "g++" else f"g++ -B{workshop.folder}/"

    result = workshop.run("build", *BOTH, "-j2", env={"CXX": compiler})

    assert result.stderr.count("error[compiler-killed]") == 1
    assert "fewer jobs than -j 2" in result.stderr


def test_a_compiler_that_succeeds_without_an_object_is_a_failure(workshop):
    result = workshop.run("build", ADD_INT8, env={"CXX": "true"})

    assert "error[bad-object]: the output was not written" in result.stderr


def test_flags_reach_the_compiler_as_text(workshop):
    awkward = "-DX=$(echo d) `a` $in 'b' \"c\"; 汉"
    seen = workshop.folder / "seen"
    compiler = workshop.script("c++", f'printf %s "$1" >{seen}; shift; exec g++ "$@"')

    result = workshop.run("build", ADD_INT8, env={"CXX": shlex.join([compiler, awkward])})

    assert result.returncode == 0
    assert seen.read_text() == awkward
