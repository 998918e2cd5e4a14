"""A user's kernels, loaded from a CPU object and launched on three ranks."""

import re
import subprocess

import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc
from hccl_build.compile.standalone import build_source
from hccl_build.project import Project
from support import CHECKOUT, hccl_build, program
from support.library import CLIENTS, MPIRUN, scenario_names
from support.workshop import line_of

SOURCE = CLIENTS / "own_kernels.cpp"
NAMES = scenario_names("launches.cpp")


def place_of(words):
    (line,) = [n for n, text in enumerate(SOURCE.read_text().splitlines(), 1) if words in text]
    return f"{SOURCE}:{line}"


LOAD, STORE, RAW = map(place_of, ["// The load.", "// The store.", "// The raw pointer."])


@pytest.fixture(scope="module")
def kernels():
    return build_source(SOURCE, find_soc(load_catalog(Project(CHECKOUT)), "910B1")).object


@pytest.fixture
def play(hcomm_cpu, client, kernels):
    def played(scenario, **variables):
        built = client("launches.cpp", "g++", "-std=c++17")
        return hcomm_cpu.run(built, scenario, KERNELS=kernels, HCCL_CPU_DEVICES=3, **variables)

    return played


@pytest.mark.parametrize("checks", ["", "none", "all"])
@pytest.mark.parametrize("scenario", [name for name in NAMES if not name.startswith("faulty")])
def test_a_right_program_passes(play, scenario, checks):
    result = play(scenario, HCCL_CPU_CHECK=checks)

    assert (result.returncode, result.stdout) == (0, "passed\n"), result.stderr


@pytest.mark.parametrize(
    ("scenario", "kind", "parts"),
    [
        ("faulty_collective", "rank-race", ["'s HCCL buffer", LOAD, STORE, "entry: all_gather"]),
        ("faulty_bounds", "out-of-bounds", ["allocation 2, which has 64 bytes", STORE]),
        ("faulty_host_pointer", "out-of-bounds", [LOAD, "entry: add"]),
        ("faulty_order_of_kernels", "core-race", [LOAD, STORE]),
        ("faulty_order_of_a_copy", "stream-race", ["host: aclrtMemcpy", f"{STORE}, in add"]),
        ("faulty_order_of_a_raw_pointer", "stream-race", [f"{RAW}, in increment"]),
        ("faulty_again_and_again", "out-of-bounds", [STORE]),
        ("faulty_wait", "deadlock", ["polls offset 0 of rank 0's allocation 1", LOAD]),
    ],
)
def test_a_finding_fails_a_program_that_ignores_every_code(play, scenario, kind, parts):
    result = play(scenario, HCCL_EXEC_TIMEOUT="0.3" if kind == "deadlock" else "")

    assert (result.returncode, result.stdout) == (1, "passed\n")
    assert re.search(rf"^{re.escape(str(SOURCE))}:\d+: error\[{kind}\]: ", result.stderr, re.M)
    assert [part for part in parts if part not in result.stderr] == []


@pytest.mark.parametrize("scenario", ["faulty_collective", "faulty_order_of_a_copy"])
def test_the_variable_turns_the_checks_off(play, scenario):
    result = play(scenario, HCCL_CPU_CHECK="none")

    assert result.returncode == 0
    assert "error[" not in result.stderr


def test_clang_builds_the_library_and_a_program_with_its_kernels(tmp_path):
    folder = CHECKOUT / "tests/compile/programs"
    sources = (folder / "launches.asc", folder / "elsewhere.cpp")
    options = ("-o", "demo", "--soc=910B1", "-DFROM_THE_COMMAND_LINE=6")
    built = hccl_build("cc", *sources, *options, cwd=tmp_path, env={"CXX": program("clang++")})
    assert built.returncode == 0, built.stderr

    right, faulty = (
        subprocess.run([tmp_path / "demo", *arguments], capture_output=True, text=True)
        for arguments in ([], ["race"])
    )

    assert right.stdout.endswith(": 1 2 3 4 5 6 7 8 9 10")
    assert (right.returncode, faulty.returncode) == (0, 1)
    assert line_of(sources[0], "// The store.") in faulty.stderr


def test_ranks_that_are_processes_share_their_memory_and_are_told_the_limit(
    hcomm_cpu, kernels, tmp_path
):
    program("mpirun")
    flags = ("-std=c++17", "-DWITH_MPI", "-DOMPI_SKIP_MPICXX")
    built = hcomm_cpu.compile("mpicxx", tmp_path / "launches", *flags, CLIENTS / "launches.cpp")

    result = hcomm_cpu.run(*MPIRUN, "-n", 3, built, "a_collective_of_ones_own", KERNELS=kernels)

    assert (result.returncode, result.stdout) == (0, "passed\n" * 3), result.stderr
    assert result.stderr.count("make the ranks threads of one process") == 3
