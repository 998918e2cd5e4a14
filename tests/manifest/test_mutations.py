"""Whatever is done to a real manifest, each command ends with a result or with findings."""

import copy
import json
import shutil

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from hccl_build.manifest.vocabulary import ATTRIBUTES
from support.manifests import invoke, real_product, stage_product

TAGS = ["file", "path", "file_info", "dir_info", "generate_info", "block", "block_info", "config"]
PIECES = ["", "a", ".", "..", "/", "*", ";", ",", " ", "\n", "[", "%", "中", "x" * 300]
PIECES += ["true", "550", "000", "all", "devel", "share/info/hccl", "real:", "$(", "$(ARCH)"]
texts = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    return stage_product(tmp_path_factory.mktemp("staged"), "hccl")


def mutate(root, draw):
    elements = list(root.iter("*"))
    element, other = draw(st.sampled_from(elements)), draw(st.sampled_from(elements))
    match draw(st.sampled_from(["set", "set", "change", "unset", "tag", "text", "graft"])):
        case "set":
            element.set(draw(st.sampled_from(sorted(ATTRIBUTES))), draw(texts))
        case "change" if element.attrib:
            element.set(draw(st.sampled_from(element.keys())), draw(texts))
        case "unset" if element.attrib:
            del element.attrib[draw(st.sampled_from(element.keys()))]
        case "tag":
            element.tag = draw(st.sampled_from(TAGS))
        case "text":
            element.text = draw(texts)
        case _:
            element.append(copy.deepcopy(other))


@settings(max_examples=60, phases=[Phase.generate])  # Shrinking would take minutes.
@given(data=st.data())
def test_a_mutated_product_never_shows_a_traceback(data, staged, tmp_path_factory):
    original = real_product("hccl")
    folder = shutil.copytree(
        original.parents[1], tmp_path_factory.mktemp("copy") / "p", copy_function=shutil.copyfile
    )
    for _ in range(data.draw(st.integers(1, 4))):
        path = data.draw(st.sampled_from(sorted(folder.rglob("*.xml"))))
        tree = etree.parse(path)
        mutate(tree.getroot(), data.draw)
        tree.write(path)
    mutant, inputs = folder / "hccl/hccl.xml", ["--arch=x86_64", f"--staged={staged}"]

    found = json.loads(invoke("validate", mutant, "--json").stdout)["diagnostics"]
    results = [
        invoke("filelist", mutant, *inputs),
        invoke("diff", original, mutant),
        invoke("package", mutant, *inputs, "--format=tar", "--output", folder.parent / "out"),
    ]

    assert all(each["file"] and each["line"] and each["help"] for each in found)
    assert all(each.exit_code == 0 or "error[" in each.stderr for each in results)
    assert all(row.count(",") == 15 for row in results[0].stdout.splitlines())
