"""A project's own structs: its mistakes, and the headers that come of them."""

import subprocess

import pytest

from hccl_build.diagnostics import UserError
from support import CHECKOUT, program
from support.mc2 import dumps_of
from support.workshop import ADD_INT8

TILE = '[struct.Tile]\nfields = [{ name = "rows", type = "uint16" }]\n'


def one_field(keys):
    return f'[struct.Tile]\nfields = [{{ name = "x", {keys} }}]'


def chain(length):
    types = ["uint8", *(f"S{i}" for i in range(length))]
    return "".join(
        f'[struct.S{i}]\nfields = [{{ name = "x", type = "{types[i]}" }}]\n' for i in range(length)
    )


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (one_field('type = "unit8"'), "unknown-name", 'did you mean "'),
        (one_field('type = "Tile"'), "unknown-name", "declared before"),
        (one_field('type = "uint8", count = 0'), "bad-key", "field x"),
        (one_field('type = "uint64", count = 1000000000000'), "too-large", "64 KiB"),
        (one_field('type = "Mc2CcTiling", count = 2'), "bad-key", "a struct takes no count"),
        (one_field('type = "float", ranges = [[0, 1]]'), "bad-key", "a float takes no ranges"),
        (one_field('type = "int8", ranges = [[0, 128]]'), "out-of-range", "-128 to 127"),
        (one_field('type = "int8", default = 200'), "out-of-range", "200 is out of range"),
        (one_field('type = "int8", enum = "operater"'), "unknown-name", '"operator"'),
        (one_field('type = "char", count = 4, choices = "no"'), "unknown-name", '"no"'),
        (one_field('type = "char", count = 4, choices = ["long"]'), "too-long", "at most 3"),
        (TILE.replace("rows", "class"), "bad-name", "meaning in C++"),
        (TILE.replace("rows", "Tile"), "duplicate-name", "field Tile"),
        (TILE.replace("Tile", '"a;b"'), "bad-name", "cannot be a name"),
        (TILE.replace("Tile", "Mc2CcTilingFields"), "duplicate-name", "struct.Mc2CcTiling in"),
        (TILE + 'registered_as = ["Mc2CcTilingOpApi"]', "duplicate-name", "Mc2CcTilingOpApi"),
        ("[struct.Tile]\nfields = []", "bad-key", "length >= 1"),
        (chain(40), "too-large", "more than 16 deep"),
        ("format = 2", "unknown-format", "format 2"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_is_named_once(lab, text, code, words):
    file = lab.write("kernels/tiling/own.toml", text)

    with pytest.raises(UserError) as raised:
        dumps_of(lab.project)

    (fault,) = raised.value.diagnostics
    assert (fault.code, fault.location.file) == (code, file)
    assert words in str(fault)


def test_a_file_that_hides_hccls_own_is_told_so(lab):
    lab.write("kernels/tiling/hccl.toml", TILE)

    with pytest.raises(UserError, match="replaces HCCL's own file, but lacks Mc2CcTiling and"):
        dumps_of(lab.project)


def test_a_kernel_includes_its_struct_and_is_rebuilt_when_that_changes(lab):
    lab.write("kernels/tiling/own.toml", TILE)
    check = '#include "kernel_tiling/own_structs.h"\n'
    check += 'static_assert(sizeof(Tile::rows) == 2, "too wide");\n'
    lab.edit("templates/elementwise.cpp.j2", "using namespace", check + "using namespace")
    assert lab.json("build", ADD_INT8)["up_to_date"] == []
    assert lab.json("build", ADD_INT8)["up_to_date"] == [f"{ADD_INT8}.o"]

    lab.write("kernels/tiling/own.toml", TILE.replace("uint16", "uint32"))

    assert "too wide" in lab.run("build", ADD_INT8).stderr


def test_headers_are_restored_when_edited_and_removed_with_their_file(lab):
    declaration = lab.write("kernels/tiling/own.toml", TILE)
    header = lab.build_dir / "include/kernel_tiling/own_structs.h"
    lab.run("generate", ADD_INT8)
    header.write_text("edited")

    lab.run("generate", ADD_INT8)
    assert "uint16_t rows;" in header.read_text()
    unchanged = lab.run("generate", ADD_INT8, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "jinja2" not in unchanged.stderr
    assert "hccl_build.tiling" not in unchanged.stderr

    declaration.unlink()
    lab.run("generate", ADD_INT8)
    assert not header.exists()


def diagnose(lab, source, *flags, compiler="g++"):
    folders = [lab.build_dir / "include", CHECKOUT / "toolchain/cpu/mc2/include"]
    command = [program(compiler), "-fsyntax-only", "-Wall", "-Wextra", *flags, "-xc++", "-"]
    command += [f"-I{folder}" for folder in folders]
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_only_the_use_of_a_deprecated_class_is_warned_of(lab, compiler):
    lab.write("kernels/tiling/own.toml", TILE + """deprecated = 'say "no" \\ ??/'""")
    lab.run("generate", ADD_INT8)
    source = '#include "tiling/hccl/hccl_tilingdata.h"\n#include "tiling/own/own_tilingdata.h"\n'
    for name in ("Mc2ServerCfg", "Mc2HcommCfg", "Mc2InitTiling", "Mc2CcTiling", "Tile"):
        source += f"optiling::{name} a{name};\n"

    said = diagnose(lab, source, "-std=c++11", compiler=compiler)

    warnings = [line for line in said.splitlines() if "warning:" in line or "error:" in line]
    assert [line.split("deprecated: ")[1].split(" [-W")[0] for line in warnings] == [
        "use Mc2InitTiling",
        "use Mc2CcTiling",
        'say "no" \\ ??/',
    ]


def test_a_toolkits_own_structs_are_used_and_held_to_the_layout(lab):
    lab.run("generate", ADD_INT8)
    ours = (lab.build_dir / "include/kernel_tiling/hccl_structs.h").read_text()
    structs = ours.partition("#else")[2].partition("#endif")[0]
    toolkit = lab.write("kernel_tiling/kernel_tiling.h", structs)
    arguments = (lab, '#include "kernel_tiling/hccl_structs.h"', f"-I{lab.project}")
    assert diagnose(*arguments) == ""

    toolkit.write_text(structs.replace("[512]", "[280]"))

    assert "Mc2CcTiling must have 512 bytes" in diagnose(*arguments)
