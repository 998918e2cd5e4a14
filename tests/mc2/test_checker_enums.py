"""The generated enums and maps, as a C++ program sees them, against the vendor's."""

import re

import pytest

from hccl_build.catalog.enums import load_enums
from hccl_build.diagnostics import UserError
from hccl_build.generate.library import generate_library
from hccl_build.generate.sources import generate_sources
from support import CHECKOUT, shared
from support.mc2 import abi, compile_program, run
from support.workshop import Workshop

CHECKER_ENUMS = ("CheckerOpType", "CheckerReduceOp", "CheckerDataType", "CheckerDevType")


def specified_maps():
    """By name: the pairs of each map, as C++ spells their members."""
    text = shared("spec/transformer.cc.txt").read_text()
    maps = re.findall(r"(g_\w+) = \{(.*?)\};", text, re.DOTALL)
    return {name: re.findall(r"\{([\w:]+) ?, ?([\w:]+)\}", body) for name, body in maps}


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    """What the program prints of each subject."""
    lab = Workshop(tmp_path_factory.mktemp("enums"))
    generate_sources(lab.workspace, [])
    generate_library(lab.workspace)
    enums = {**abi()["checker"]["enums"], **abi()["hccl"]["enums"]}
    lines = [
        f"SAY({name}::{member});" for name in (*CHECKER_ENUMS, "DevType") for member in enums[name]
    ]
    lines += [f"SAY(sizeof({name}));" for name in (*CHECKER_ENUMS, "DevType")]
    for name, pairs in specified_maps().items():
        lines += [f"SAY({name}[{source}] == {target});" for source, target in pairs]
        lines.append(f'SayAll("{name}", {name});')
    lab.write("questions.inc", "\n".join(lines))
    folders = (lab.project, lab.build_dir / "include", lab.build_dir / "cpu/library/include")
    source = CHECKOUT / "tests/mc2/programs/enums.cpp"
    driver = compile_program(source, lab.folder / "enums", *(f"-I{f}" for f in folders))
    return dict(line.split("\t") for line in run(driver).stdout.splitlines())


@pytest.mark.parametrize("name", [*CHECKER_ENUMS, "DevType"])
def test_an_enum_has_the_vendors_numbers_and_size(said, name):
    facts = abi()["hccl" if name == "DevType" else "checker"]

    numbers = {member: int(said[f"{name}::{member}"]) for member in facts["enums"][name]}

    assert numbers == facts["enums"][name]
    assert int(said[f"sizeof({name})"]) == facts["enum_sizeof"][name]


def test_the_table_has_hccls_own_numbers(lab):
    for enum in load_enums(lab.workspace.project).values():
        numbers = {enum.hccl_prefix + name: value for name, value in enum.hccl_numbers().items()}
        assert numbers == abi()["hccl"]["enums"][enum.hccl_type]


def test_every_pair_of_the_specification_holds(said):
    answers = [
        said[f"{name}[{source}] == {target}"]
        for name, pairs in specified_maps().items()
        for source, target in pairs
    ]

    assert answers == ["1"] * 100


def test_every_other_value_is_an_error(said):
    maps = abi()["checker"]["transformer_maps"]
    assert len(maps) == 8
    for name, facts in maps.items():
        pairs = dict(facts["numeric_pairs"])
        for number in range(256):
            expected = str(pairs.get(number, f"{name} has no entry for {number}"))
            assert said[f"{name}[{number}]"] == expected


def test_two_members_may_not_share_a_number(lab):
    lab.edit("kernels/enums/hccl.toml", "SEND = { checker = 3,", "SEND = { checker = 2,")

    with pytest.raises(UserError, match="REDUCE and SEND are both 2 in CheckerOpType"):
        load_enums(lab.workspace.project)
