import json
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from support import CHECKOUT, program
from support.workshop import ADD_INT8, ONE_SHOT, Workshop, line_of

BOTH = [f"{ADD_INT8}.o", f"{ONE_SHOT}.o"]


def object_file(workshop, name=ADD_INT8):
    return workshop.build_dir / "cpu/objects" / f"{name}.o"


def test_only_the_objects_that_read_a_header_are_compiled_again(workshop):
    workshop.edit("kernels/collective/lane.h", "= 4096;", "= 2048;")
    assert workshop.json("build", *BOTH)["compiled"] == BOTH
    assert workshop.json("build", *BOTH) == {"compiled": [], "cached": [], "up_to_date": BOTH}

    workshop.edit("kernels/collective/lane.h", "= 2048;", "= 1024;")

    assert workshop.json("build", *BOTH)["compiled"] == [f"{ONE_SHOT}.o"]


def test_a_new_header_of_the_project_hides_the_built_in_one(workshop):
    workshop.write("kernels/unrelated.toml", "")
    assert workshop.run("build", ADD_INT8).returncode == 0

    workshop.write("kernels/base/reducer.h", "#error mine\n")

    assert "#error mine" in workshop.run("build", ADD_INT8).stderr


def test_an_object_is_a_marked_library_that_exports_its_entries(workshop):
    workshop.run("build", ADD_INT8)

    with object_file(workshop).open("rb") as stream:
        elf = ELFFile(stream)
        symbols = {symbol.name for symbol in elf.get_section_by_name(".dynsym").iter_symbols()}
        assert elf["e_type"] == "ET_DYN"
    assert {"hccl_cpu_object", "add_Ascend910_int8_210000000"} <= symbols


def test_the_recorded_command_makes_the_same_object(workshop):
    workshop.run("build", ADD_INT8)
    built = object_file(workshop).read_bytes()
    object_file(workshop).unlink()

    (command,) = json.loads((workshop.build_dir / "cpu/compile_commands.json").read_text())
    subprocess.run(command["arguments"], cwd=command["directory"], check=True)

    assert object_file(workshop).read_bytes() == built


def test_awkward_folder_names_give_the_same_object(tmp_path):
    header = "kernels/base/transfer.h"
    objects = []
    for name in ("plain", "算子 库: $HOME 'a' #1"):
        workshop = Workshop(tmp_path / name)
        workshop.write(header, (CHECKOUT / header).read_text())
        assert workshop.json("build", ADD_INT8)["compiled"]
        objects.append(object_file(workshop).read_bytes())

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

    result = workshop.run("build", env={"CXX": program(compiler)})

    assert result.returncode == 1
    assert result.stderr.startswith(f"{line_of(header, 'misspelt')}: error[compile-error]")
    assert len(result.stderr.splitlines()) == 2


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_type_that_the_architecture_lacks_is_blamed_on_the_calling_line(workshop, compiler):
    workshop.edit("templates/macros.j2", "{{ kernel.architecture.arithmetic(dtype) }}", "Native")

    result = workshop.run("build", ADD_INT8, env={"CXX": program(compiler)})

    call = line_of(CHECKOUT / "kernels/base/operations.h", "AscendC::Add(")
    assert result.stderr.startswith(f"{call}: error[compile-error]")
    assert "this architecture has no Add for this type" in result.stderr


def test_clang_builds_kernels_that_verify_without_a_warning(workshop):
    patterns = [*BOTH, "hccl_aiv_sync_op", "hccl_aiv_all_to_all_vc_op", "MemSet*910b"]

    result = workshop.run("verify", *patterns, env={"CXX": program("clang++")})

    assert (result.returncode, result.stderr) == (0, "")


def test_the_device_backend_is_refused_rather_than_replaced(workshop):
    result = workshop.run("build", ADD_INT8, "--backend", "cann")

    assert result.returncode == 1
    assert "error[unsupported-backend]" in result.stderr
    assert not (workshop.build_dir / "cpu").exists()
