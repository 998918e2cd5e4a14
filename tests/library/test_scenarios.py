"""Runs the scenarios of the C++ clients on three ranks, under AddressSanitizer."""

import re

import pytest

from support.library import CLIENTS, SOCS


def scenarios(source):
    names = re.findall(r"^SCENARIO\((\w+)\)", (CLIENTS / source).read_text(), re.MULTILINE)
    return pytest.mark.parametrize("scenario", names)


@pytest.fixture
def play(hcomm_cpu, client, scenario):
    """Returns what the library wrote to standard error."""

    def played(source, soc="910B"):
        program = client(source, "g++", "-std=c++17", "-fsanitize=address")
        result = hcomm_cpu.run(program, scenario, HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=3)
        assert (result.returncode, result.stdout) == (0, "passed\n"), result.stderr
        return result.stderr

    return played


@pytest.mark.parametrize("soc", SOCS)
@scenarios("arguments.cpp")
def test_arguments(play, soc):
    play("arguments.cpp", soc)


@scenarios("streams.cpp")
def test_streams(play):
    play("streams.cpp")


@pytest.mark.parametrize("soc", ["910B", "950"])
@scenarios("communicators.cpp")
def test_communicators(play, soc):
    play("communicators.cpp", soc)


@scenarios("disagreements.cpp")
def test_disagreements(play):
    assert re.search(r"^hccl: Hccl\w+ failed on rank 0: ", play("disagreements.cpp"), re.MULTILINE)
