import json
import shutil

import pytest

from support import CHECKOUT, hccl_build


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(CHECKOUT / "examples/fused", tmp_path / "fused")


def test_it_verifies_on_two_to_eight_ranks_and_packages(project):
    result = hccl_build("all", "--project", project, cwd=project.parent)

    assert result.returncode == 0, result.stderr
    assert "28 cases, 0 failures" in result.stdout  # 7 rank counts, 2 shapes, 2 generations.
    assert (
        project.parent / "build/cpu/delivery/payload/fused/all_reduce_rms_norm_float16.o"
    ).exists()


def test_without_its_closing_meeting_the_next_call_races_with_this_one(project):
    source = project / "src/all_reduce_rms_norm.cpp"
    source.write_text(source.read_text().replace("barrier.Meet();  //", "//"))

    result = hccl_build("verify", "--json", "--project", project, cwd=project.parent)

    assert "rank-race" in {failure["kind"] for failure in json.loads(result.stdout)["failures"]}
