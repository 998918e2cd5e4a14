"""The declared structs against what was measured on the vendor's headers."""

import re

import pytest

from support import shared
from support.mc2 import abi, dumps_of

VECTOR = """
[struct.Vector]
fields = [
  { name = "a", type = "uint8" },
  { name = "b", type = "uint32_t" },
  { name = "c", type = "uint16", count = 3 },
  { name = "d", type = "Mc2ServerCfg" },
  { name = "e", type = "uint8" },
]
"""


def measured(struct):
    return {
        field.name: {
            "offset": field.offset,
            "size": field.size,
            "type": field.type.ctype + ("[]" if field.count else ""),
        }
        for field in struct.fields
    }


@pytest.mark.parametrize("name", ["Mc2ServerCfg", "Mc2HcommCfg", "Mc2InitTiling", "Mc2CcTiling"])
def test_sizes_and_offsets_are_the_vendors(name):
    facts = abi()["mc2"]
    struct = dumps_of().find(name)

    assert struct.size == facts["structs"][name]["sizeof"]
    assert measured(struct) == (facts["structs"] | facts["inner_layouts"])[name]["fields"]


@pytest.mark.parametrize("name", ["Mc2InitTiling", "Mc2CcTiling"])
def test_the_layouts_of_8_1_are_the_vendors(name):
    expected = abi()["differences_in_8.1.RC1"]["inner_layouts"][name]
    struct = dumps_of().find(name, "8.1.RC1")

    reserved = {field.name for field in struct.fields if field.reserved}
    assert struct.size == expected["sizeof"]
    assert {name: place for name, place in measured(struct).items() if name not in reserved} == {
        name: place for name, place in expected["fields"].items() if name != "reserved"
    }


def test_a_projects_struct_gives_the_test_vector(lab):
    vector = abi()["mc2"]["layout_test_vector"]
    lab.write("kernels/tiling/vector.toml", VECTOR)
    values = 'struct = "Vector"\nfields = {a=1, b=0x02030405, c=[6,7,8], d.version=100, e=9}'

    result = lab.run("tiling", "encode", lab.write("values.toml", values), "--hex")

    assert result.stdout == vector["bytes_hex"] + "\n"
    struct = dumps_of(lab.project).find("Vector")
    assert {field.name: field.offset for field in struct.fields} == vector["offsets"]


def test_the_host_header_defines_what_the_specification_does(lab):
    def definitions(path):
        return re.findall(r"^\s*(\w*TILING_DATA_(?:DEF|FIELD|CLASS).*)$", path.read_text(), re.M)

    lab.run("generate", "MemSet*")

    ours = definitions(lab.build_dir / "include/tiling/hccl/hccl_tilingdata.h")
    assert ours == definitions(shared("spec/hccl_tilingdata.h.txt"))
    assert len(ours) == 28


def test_show_lists_each_field_with_its_offset_and_values(lab):
    lines = lab.run("tiling", "show", "mc2inittiling").stdout.splitlines()

    assert lines[0] == "Mc2InitTiling: 64 bytes"
    assert " ".join(lines[4].split()) == "40 uint8 debugMode 0 to 4 or 250 to 255"
