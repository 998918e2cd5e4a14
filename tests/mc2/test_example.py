"""examples/mc2, built and run as its Makefile says against the installed package."""

import shutil

import pytest

from support import CHECKOUT, program


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "mc2"
    built = shutil.ignore_patterns("host", "*.o")
    return shutil.copytree(CHECKOUT / "examples/mc2", folder, ignore=built)


@pytest.mark.parametrize(
    ("soc", "compiler", "algorithm"),
    [("910B", "g++", "fullmesh"), ("910_93", "clang++", "ring"), ("950", "g++", "fullmesh")],
)
def test_four_ranks_get_the_expected_values(hcomm_cpu, example, soc, compiler, algorithm):
    sums = [sum((i + rank) * (rank + 1) for rank in range(4)) for i in range(6400)]
    expected = [
        f"rank {rank}, {name}=level0:{algorithm}: "
        f"{len(own)} values from {own[0]} to {own[-1]}, as expected"
        for rank in range(4)
        for name, own in [("AllReduce", sums), ("ReduceScatter", sums[1600 * rank :][:1600])]
    ]
    (example / "scale_kernel.o").unlink(missing_ok=True)

    make = (program("make"), "--silent", "run", f"SOC={soc}", f"CXX={program(compiler)}")
    result = hcomm_cpu.run(*make, cwd=example)

    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(result.stdout.splitlines()) == expected
