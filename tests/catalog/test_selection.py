import json

import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc
from hccl_build.project import Project
from support import hccl_build


def names(*arguments):
    return [item["name"] for item in json.loads(hccl_build("list", *arguments, "--json").stdout)]


@pytest.mark.parametrize(
    "pattern", ["dynamic_add_int8_v80", "dynamic_add_int8_v80.o", "*add_int8_v8?"]
)
def test_a_pattern_matches_with_or_without_the_suffix(pattern):
    assert names(pattern) == ["dynamic_add_int8_v80.o"]


def test_a_pattern_that_matches_nothing_suggests_the_nearest_name():
    result = hccl_build("list", "MemSet*", "dynamic_add_int9_v80")

    assert result.returncode == 1
    assert 'did you mean "dynamic_add_int8_v80"?' in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("soc", "count"),
    [("310P3", 17), ("ascend310p3", 17), ("Ascend910B", 20), ("910_95", 41), ("910B4", 55)],
)
def test_a_soc_selects_the_objects_that_it_loads(soc, count):
    assert len(names("--soc", soc)) == count


def test_a_variant_loads_its_own_objects_and_those_of_its_parent():
    assert names("*mul_int8*", "*sk_ar_deter*", "--soc", "910_9372") == [
        "dynamic_mul_int8_v81_910B3.o",
        "hccl_sk_ar_deter.o",
    ]


def test_an_unknown_soc_gets_the_valid_names():
    result = hccl_build("list", "--soc", "911")

    assert result.returncode == 1
    assert "310P3, 910, 910B1" in result.stderr


def test_910b_without_a_digit_is_explained():
    chosen = hccl_build("list", "--soc", "Ascend910B", "MemSet*")
    unknown = hccl_build("list", "--soc", "910B5")

    assert chosen.stdout.startswith("MemSet_dynamic_AtomicAddrClean_1_ascend910.o")
    for result in (chosen, unknown):
        assert "Ascend910B is the 910 (dav-c100), not one of 910B1" in result.stderr


# From the platform files of CANN's runtime.
@pytest.mark.parametrize(
    ("name", "parent", "cores"),
    [
        ("ascend310p1", "310P3", 10),
        ("Ascend910ProB", "910", 30),
        ("ASCEND910PREMIUMA", "910", 32),
        ("ascend910_9363", "910_93", 40),
        ("Ascend950PR_9599", "950", 72),
        ("ascend950dt_95a2", "950", 72),
        ("Ascend950DT_950y", "950", 16),
        ("Ascend950PR_957c", "950", 56),
        ("ascend350_354f", "950", 28),
    ],
)
def test_a_soc_version_has_its_own_cores_and_its_parents_generation(name, parent, cores):
    soc = find_soc(load_catalog(Project()), name)

    assert (soc.generation.name, soc.cores) == (parent, cores)
