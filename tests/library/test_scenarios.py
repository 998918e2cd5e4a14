"""Runs the scenarios of the C++ clients on three ranks, under AddressSanitizer."""

import re
import shutil

import pytest

from support import program
from support.library import SOCS, scenario_names


def scenarios(source):
    return pytest.mark.parametrize("scenario", scenario_names(source))


@pytest.fixture(scope="module")
def instrumented(hcomm_cpu, main_job, tmp_path_factory):
    """The kernel objects, beside a library whose own accesses are checked too."""
    folder = tmp_path_factory.mktemp("instrumented")
    for path in hcomm_cpu.home.glob("lib64/*.o"):
        shutil.copy(path, folder)
    includes = ("toolchain", "toolchain/include", "toolchain/hccl/include", "library/include")
    hcomm_cpu.must(
        *(program("g++"), "-std=c++17", "-shared", "-fPIC", "-pthread", "-fsanitize=address"),
        "--param=asan-stack=0",  # It cannot follow a switch between the blocks' stacks.
        *(f"-I{path}" for path in (*includes, "../include")),
        *("runtime/hccl.cpp", "runtime/fast.cpp", "runtime/isa.o"),
        *("runtime/checked.o", "runtime/launch.o", "runtime/numbers.o"),
        *("library/tables.o", "-Wl,-soname,libhccl.so", "-o", folder / "libhccl.so"),
        cwd=main_job[0] / "build/cpu",
    )
    return folder


@pytest.fixture
def play(hcomm_cpu, instrumented, client, scenario):
    """Returns what the library wrote to standard error."""

    def played(source, soc="910B", status=0, **variables):
        built = client(source, "g++", "-std=c++17", "-fsanitize=address")
        result = hcomm_cpu.run(
            built,
            scenario,
            HCCL_CPU_SOC=soc,
            HCCL_CPU_DEVICES=4,
            LD_LIBRARY_PATH=instrumented,
            **variables,
        )
        assert (result.returncode, result.stdout) == (status, "passed\n"), result.stderr
        return result.stderr

    return played


@pytest.mark.parametrize("soc", SOCS)
@scenarios("arguments.cpp")
def test_arguments(play, soc):
    play("arguments.cpp", soc)


@scenarios("streams.cpp")
def test_streams(play):
    play("streams.cpp")


@pytest.mark.parametrize("soc", SOCS)
@scenarios("communicators.cpp")
def test_communicators(play, soc):
    play("communicators.cpp", soc)


@scenarios("disagreements.cpp")
def test_disagreements(play):
    assert re.search(r"^hccl: Hccl\w+ failed on rank 0: ", play("disagreements.cpp"), re.MULTILINE)


@pytest.mark.parametrize("soc", SOCS)
@scenarios("runtime.cpp")
def test_runtime(play, soc):
    play("runtime.cpp", soc)


@scenarios("races.cpp")
def test_a_race_is_reported_and_fails_the_process(play):
    report = r"^hccl: error\[[a-z-]+\]: .*\n(  (host|device \d stream \w+): \w+\n){2}"

    assert re.search(report, play("races.cpp", status=1), re.MULTILINE)


@pytest.mark.parametrize("soc", SOCS)
@scenarios("graphs.cpp")
def test_graphs(play, soc, scenario):
    trace = play("graphs.cpp", soc, HCCL_CPU_TRACE=1)

    assert ("in graph mode" in trace) == (scenario != "what_a_capture_forbids")
