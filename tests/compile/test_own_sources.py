"""Users' own source files: alone, and as the `source` of a family."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from hccl_build.compile.signatures import read_signatures
from hccl_build.verify.objects import Objects
from support import program
from support.toolkits import make_toolkit, recorded_calls
from support.workshop import ADD_INT8, line_of

KERNELS = Path(__file__).with_name("programs") / "kernels.asc"
BUILD_ALONE = """
import json, sys
from dataclasses import astuple
from pathlib import Path
from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc
from hccl_build.compile.signatures import read_signatures
from hccl_build.compile.standalone import build_source
from hccl_build.project import Project

built = build_source(
    Path(sys.argv[1]),
    find_soc(load_catalog(Project()), "910B1"),
    defines={"SCALAR": "int32_t"},
    instances=["generic<half, 2>", "two::twin"],
)
found = read_signatures(built.object).values()
print(json.dumps([built.messages, {s.name: list(map(astuple, s.parameters)) for s in found}]))
"""
FAMILY = """
[family.mine]
name = "mine_{dtype}"
source = "src/my kernel.asc"
include_dirs = ["headers"]
defines = { T = "{ctype}" }
auto_sync = true
socs = ["910B1"]
axes.dtype = ["float32"]
entries = [{ symbol = "mine" }]
"""
SOURCE = """#include "kernel_operator.h"
#include "beside.h"
#include "far.h"
__global__ __aicore__ void mine(GM_ADDR out, T value) { static_assert(kBeside + kFar == 3); }
"""


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_kernel_of_a_file_is_found_with_its_parameters(tmp_path, monkeypatch, compiler):
    monkeypatch.setenv("CXX", program(compiler))

    result = subprocess.run(
        [sys.executable, "-c", BUILD_ALONE, KERNELS], cwd=tmp_path, capture_output=True, text=True
    )

    assert result.stderr == ""
    warnings, signatures = json.loads(result.stdout)
    assert (warnings, list(tmp_path.iterdir())) == ([], [])
    assert signatures == {
        "kinds": [
            ["x", "pointer", 8, 0],
            ["y", "pointer", 8, 8],
            ["on", "bool", 1, 16],
            ["h", "float", 2, 18],
            ["b", "bfloat", 2, 20],
            ["f", "float", 4, 24],
            ["mode", "signed", 2, 28],
            ["tiling", "struct", 16, 32],
            ["pair", "struct", 2, 48],
            ["argument 10", "unsigned", 8, 56],
            ["last", "signed", 1, 64],
        ],
        "made_half": [["out", "pointer", 8, 0], ["value", "float", 2, 8]],
        "made_int32_t": [["out", "pointer", 8, 0], ["value", "signed", 4, 8]],
        "scale": [["scale", "float", 4, 0]],
        "nothing": [],
        "generic<half, 2>": [["data", "pointer", 8, 0], ["value", "float", 2, 8]],
        "two::twin": [["argument 1", "unsigned", 4, 0]],
    }


def test_an_object_from_a_template_has_its_parameters_too(lab):
    lab.run("build", ADD_INT8)

    signatures = read_signatures(lab.object_file(), lab.build_dir / f"sources/{ADD_INT8}.cpp")

    entry = signatures["add_Ascend910_int8_210000000"]
    assert [parameter.name for parameter in entry.parameters] == ["x", "y", "result", "tiling"]
    assert entry.size == 32


@pytest.fixture
def family(workshop):
    workshop.write("kernels/mine.toml", FAMILY)
    workshop.write("src/my kernel.asc", SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
    workshop.write("src/beside.h", "constexpr int kBeside = 1;")
    workshop.write("headers/far.h", "constexpr int kFar = 2;")
    return workshop


def test_a_familys_source_is_built_with_its_settings_and_follows_its_headers(family):
    assert family.json("build", "mine*")["compiled"] == ["mine_float32.o"]
    assert family.json("build", "mine*")["up_to_date"]
    value = read_signatures(family.object_file("mine_float32"))["mine"].parameters[1]
    assert (value.name, value.kind, value.size) == ("value", "float", 4)

    family.write("src/far.h", "constexpr int kFar = 7;")

    place = line_of(family.project / "src/my kernel.asc", "static_assert")
    assert family.run("build", "mine*").stderr.startswith(f"{place}: error[compile-error]")


def test_the_device_compiler_gets_the_same_source_and_settings(family):
    toolkit = make_toolkit(family.folder / "cann")

    result = family.run("build", "mine*", "--backend=cann", "--cann-root", toolkit)

    assert result.returncode == 0, result.stderr
    compiling, linking = recorded_calls(toolkit)
    settings = {"project/src/my kernel.asc", "-Iproject/headers", "--cce-auto-sync"}
    assert (set(compiling) >= settings, linking[0]) == (True, "ld.lld")


def test_a_superkernel_is_an_entry_although_it_is_not_global(family):
    entry = 'symbol = "mine", layout = "superkernel_server", operator = "all_gather"'
    family.edit("kernels/mine.toml", 'symbol = "mine"', entry)
    family.write("src/my kernel.asc", 'extern "C" __aicore__ void mine(uint64_t offset) {}')

    assert family.json("build", "mine*")["compiled"]
    assert read_signatures(family.object_file("mine_float32"))["mine"].size == 8


def test_a_family_reads_tiling_data_as_the_hosts_header_defines_it(lab):
    lab.write("kernels/mine.toml", FAMILY.replace('include_dirs = ["headers"]', ""))
    lab.write(
        "src/my kernel.asc",
        """#include "kernel_operator.h"
        __global__ __aicore__ void mine(GM_ADDR tiling) {
          GET_TILING_DATA(data, tiling);
          static_assert(sizeof(data.length) == 4);
        }""",
    )
    lab.write(
        "tiling.h",
        """BEGIN_TILING_DATA_DEF(Data) TILING_DATA_FIELD_DEF(uint32_t, length); END_TILING_DATA_DEF;
        REGISTER_TILING_DATA_CLASS(Mine, Data)""",
    )
    assert "tiling header with `tiling`" in lab.run("build", "mine*").stderr

    lab.edit("kernels/mine.toml", "auto_sync", 'tiling = "tiling.h"\nauto_sync')
    assert lab.json("build", "mine*")["compiled"] == ["mine_float32.o"]
    device = "--backend=cann", "--cann-root", make_toolkit(lab.folder / "cann")
    assert "error[cpu-only]" in lab.run("build", "mine*", *device).stderr

    lab.edit("tiling.h", "uint32_t", "uint64_t")
    assert "static assertion failed" in lab.run("build", "mine*").stderr


def test_the_twin_that_has_line_tables_has_the_objects_code_at_the_same_address(lab):
    lab.write("kernels/mine.toml", FAMILY.replace('include_dirs = ["headers"]', ""))
    lab.write(
        "src/my kernel.asc",
        """#include <cstring>
        #include "kernel_operator.h"
        __global__ __aicore__ void mine(GM_ADDR out, int count) { std::memset(out, 0, count); }""",
    )
    assert lab.run("build", "mine*", ADD_INT8).returncode == 0
    line_tables = Objects(lab.workspace).session().line_tables

    def code_of(file):
        with file.open("rb") as stream:
            text = ELFFile(stream).get_section_by_name(".text")
            return text["sh_addr"], text.data()

    for name in ("mine_float32", ADD_INT8):
        built = lab.object_file(name)
        assert line_tables(built) != built
        assert code_of(line_tables(built)) == code_of(built)
