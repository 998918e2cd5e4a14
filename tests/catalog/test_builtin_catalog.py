"""The built-in catalog against the reference material."""

import json
from xml.etree import ElementTree

import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import select_kernels
from hccl_build.project import Project
from support import hccl_build, shared


@pytest.fixture(scope="module")
def listed():
    return {item["name"]: item for item in json.loads(hccl_build("list", "--json").stdout)}


@pytest.fixture(scope="module")
def reference():
    objects = json.loads(shared("facts/kernel-objects.json").read_text())["objects"]
    objects = {item["name"]: item for item in objects}
    # The reference is hcomm 9.1. 9.2 also registers a broadcast across servers for each type.
    broadcast = objects["hccl_aiv_broadcast_op.o"]
    in_9_1 = broadcast["entry_symbols"]
    in_9_2 = [symbol.replace("broadcast", "broadcast_cn") for symbol in in_9_1]
    broadcast["entry_symbols"] = in_9_1 + in_9_2
    broadcast["entry_abi"] = {"server": in_9_1, "crossnode": in_9_2}
    return objects


def test_the_objects_are_those_of_the_manifest(listed):
    files = ElementTree.parse(shared("spec/CommLib.xml")).iter("file")
    objects = [file.get("value") for file in files if file.get("value").endswith(".o")]

    assert sorted(listed) == sorted(objects)
    assert len(listed) == 151


def test_the_objects_of_hccl_are_those_of_its_manifest():
    (manifest,) = shared("oracles/products/hccl").rglob("HcclLib.xml")
    files = [file.get("value") for file in ElementTree.parse(manifest).iter("file")]

    kernels = select_kernels(load_catalog(Project()), block="HcclLib")

    assert sorted(kernel.object_name for kernel in kernels) == sorted(
        name for name in files if name.endswith(".o")
    )
    assert len(kernels) == 100


def test_each_object_has_the_symbols_socs_and_architecture_that_hosts_expect(listed, reference):
    for name, expected in reference.items():
        architecture = expected["cce_aicore_arch"] or expected["inferred"]["cce_aicore_arch"]
        assert sorted(listed[name]["symbols"]) == sorted(expected["entry_symbols"])
        assert listed[name]["socs"] == expected["socs"]
        assert listed[name]["arch"] == architecture
    assert sum(len(item["symbols"]) for item in listed.values()) == 463


def test_each_entry_has_the_layout_and_dtypes_that_hosts_use(reference):
    theirs = {
        "superkernel_server": "superkernel_a2a3",
        "superkernel_crossnode": "superkernel_a2a3",
        "superkernel_mesh": "superkernel_950",
    }
    for kernel in select_kernels(load_catalog(Project())):
        expected = reference[kernel.object_name]
        for entry in kernel.entries:
            layout, layouts = theirs.get(entry.layout, entry.layout), expected["entry_abi"]
            assert layout == layouts or entry.symbol in layouts[layout]
        dtypes = {dtype.name for entry in kernel.entries for dtype in entry.dtypes}
        if kernel.family.startswith(("superkernel", "dynamic", "mesh")):
            assert dtypes == set(expected["dtypes"])
