"""`--debug`, replays, and offsets past 4 GiB, each with a faulty kernel and its correct twin."""

import json
import shlex
import subprocess
import sys

import pytest

from support import hccl_build, program
from support.workshop import Workshop, line_of

SOURCE = """#include "dynamic/elementwise.h"
using namespace hccl;

static void Sum(GM_ADDR x, GM_ADDR y, GM_ADDR sum, GM_ADDR tiling) {
  Elementwise<Native<float>, Add>(x, y, sum, tiling, kElementwise3word, 64 << 10);
}
static uint32_t Word(GM_ADDR tiling, int i) { return ((__gm__ uint32_t*)tiling)[i]; }

#define ENTRY(name) \\
  extern "C" __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR sum, GM_ADDR tiling)

static void Poke(uint32_t index) {
  volatile uint32_t slots[8];
  volatile uint32_t* slot = slots;
  slot[index] = 0;  // overrun
}
ENTRY(stack_faulty) { Poke(8), Sum(x, y, sum, tiling); }
ENTRY(stack_twin) { Poke(7), Sum(x, y, sum, tiling); }

static void Grow(volatile int32_t number) { number = number + 1; }  // overflow
ENTRY(overflow_faulty) { Grow(INT32_MAX), Sum(x, y, sum, tiling); }

// These move the result back by as much as an offset of this type loses.
template <typename Offset>
static uint64_t Lost(GM_ADDR tiling) {
  const uint64_t offset = uint64_t{Word(tiling, 1)} * AscendC::GetBlockIdx() * sizeof(float);
  return offset - static_cast<Offset>(offset);
}
ENTRY(offset_faulty) { Sum(x, y, sum - Lost<uint32_t>(tiling), tiling); }
ENTRY(offset_twin) { Sum(x, y, sum - Lost<uint64_t>(tiling), tiling); }

ENTRY(one_count_faulty) { Sum(x, Word(tiling, 0) == 1025 ? x : y, sum, tiling); }
ENTRY(trap_faulty) { Word(tiling, 0) == 31 ? AscendC::Trap() : Sum(x, y, sum, tiling); }
"""
FAMILY = """
[family.{0}]
name = "{0}"
source = "sums.cpp"
socs = "910B1"
[[family.{0}.entries]]
symbol = "{{entry}}"
axes.entry = {1}
layout = "elementwise_3word"
operator = "add"
dtypes = "float32"
"""
ENTRIES = {
    "plain": ["stack_faulty", "stack_twin", "overflow_faulty"],
    "sizes": ["offset_faulty", "offset_twin", "one_count_faulty", "trap_faulty"],
}


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    workshop = Workshop(tmp_path_factory.mktemp("debug") / "a b")
    workshop.write("sums.cpp", SOURCE)
    workshop.write("kernels/sums.toml", "".join(FAMILY.format(*item) for item in ENTRIES.items()))
    return workshop


def test_the_sanitizers_find_faults_in_plain_code(sums):
    source = sums.project / "sums.cpp"

    failures = sums.json("verify", "plain", "--debug")["failures"]

    found = {(failure["symbol"], failure["kind"], failure["location"]) for failure in failures}
    assert found == {
        ("stack_faulty", "memory-error", line_of(source, "// overrun")),
        ("overflow_faulty", "undefined-behaviour", line_of(source, "// overflow")),
    }


def test_gdb_stops_in_a_kernel_and_shows_its_variables(sums):
    commands = ["set breakpoint pending on", "break Poke", "run", "print index"]
    verify = [sys.executable, "-m", "hccl_build", "verify", "plain", "--debug", "--project=project"]

    result = subprocess.run(
        [program("gdb"), "-batch", *(f"-ex={command}" for command in commands), "--args", *verify],
        cwd=sums.folder,
        capture_output=True,
        text=True,
    )

    assert "$1 = 8" in result.stdout, result.stdout + result.stderr


@pytest.fixture(scope="module")
def full_run(sums):
    return sums.json("verify", "sizes", "--full")


def test_a_full_run_finds_an_offset_that_wraps_at_4_gib(full_run):
    failures = {failure["symbol"]: failure for failure in full_run["failures"]}

    assert failures.keys() == {"offset_faulty", "one_count_faulty", "trap_faulty"}
    assert "is unwritten" in failures["offset_faulty"]["message"]
    assert "past 4 GiB" in failures["offset_faulty"]["case"]


@pytest.mark.parametrize("index", range(3))
def test_a_replay_runs_only_the_case_that_failed(sums, full_run, index):
    failure = full_run["failures"][index]

    result = hccl_build(*shlex.split(failure["replay"])[1:], "--json", cwd=sums.folder)

    again = json.loads(result.stdout)
    assert (again["entries_run"], again["cases"], again["failures"]) == (1, 1, [failure])


def test_cases_after_a_fatal_finding_are_not_counted(sums):
    # Each of the other entries has 14, and the trap is in the third.
    assert sums.json("verify", "sizes")["cases"] == 3 * 14 + 3


def test_a_replay_of_no_case_is_refused(sums):
    result = sums.run("verify", "sizes", "--replay=0123abcd:2")

    assert (result.returncode, result.stdout) == (2, "")
    assert 'no case "0123abcd:2"' in result.stderr
