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


def test_a_deleted_event_is_reported_as_a_race(hcomm_cpu, example, tmp_path):
    faulty = shutil.copytree(example, tmp_path / "mc2")
    kernel = faulty / "scale_kernel.cpp"
    lines = [line for line in kernel.read_text().splitlines() if "HardEvent::MTE2_V" not in line]
    kernel.write_text("\n".join(lines))
    (place,) = [number for number, line in enumerate(lines, 1) if "AscendC::Muls" in line]

    result = hcomm_cpu.run(program("make"), "--silent", "run", cwd=faulty)

    assert result.returncode != 0
    assert f"scale_kernel.cpp:{place}: error[pipe-race]: " in result.stderr
    assert "it needs the event MTE2_V" in result.stderr
    assert "entry: scale_and_reduce" in result.stderr
