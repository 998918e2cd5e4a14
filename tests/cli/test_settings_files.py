"""A project's costs, waivers and cases mean what they say, or are refused."""

from pathlib import PurePosixPath

import pytest

from hccl_build.catalog.costs import load_costs
from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc
from hccl_build.diagnostics import UserError
from hccl_build.project import Project
from hccl_build.verify.waivers import load_waivers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[910B]\nlink_gbps = true", r":2: .*link_gbps is True"),
        ("[910B]\nlink_gbps = 28\n[Ascend910B]\nport_gbps = 9", r":3: .*already a table"),
        ("link_gbps = 28", r":1: .*must be inside a table"),
    ],
)
def test_a_cost_is_not_misread_or_dropped(lab, text, words):
    lab.write("kernels/profile/costs.toml", text)

    with pytest.raises(UserError, match=words):
        load_costs(Project(lab.project), find_soc(load_catalog(Project()), "910B1"))


def test_a_waivers_path_may_have_backslashes(lab):
    lab.write("checks/waivers.toml", "[[waiver]]\nkind = 'k'\nat = 'a\\b.h:3'\nreason = 'r'")

    (waiver,) = load_waivers(Project(lab.project))

    assert (waiver.file, waiver.line) == (PurePosixPath("a/b.h"), 3)


@pytest.mark.parametrize(
    ("operator", "kernel", "words"),
    [
        ("ALLREDUCE", "hccl_aiv_all_reduce_op", ", in place, "),
        ("ALLGATHER", "hccl_aiv_all_gather_op", ", in place on the own share, "),
    ],
)
def test_a_case_in_place_names_a_share_only_if_there_is_one(lab, operator, kernel, words):
    cases = lab.write(
        "cases.toml",
        f'[[case]]\noperator = "{operator}"\ndtype = "FP16"\ndevice_type = "910B"\ncount = 64\n'
        "in_place = true\ntopology = [[[0, 1]]]",
    )

    (row,) = lab.json("profile", kernel, "--cases", cases)

    assert words in row["case"]
