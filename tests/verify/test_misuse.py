"""Each kind of finding, from a small faulty kernel whose correct twin passes."""

import re

import pytest

from support.toys import add_toys, case_file
from support.workshop import Workshop, line_of

BEFORE = {
    "PipeRace": "pipe-race",
    "CoreRace": "core-race",
    "CoreRaceOfAtomics": "core-race",
    "CoreRaceOnCounter": "core-race",
    "RankRace": "rank-race",
    "RankRaceOnOneUnit": "rank-race",
    "Deadlock": "deadlock",
    "EventSetTwice": "event-set-twice",
    "EventNeverSet": "event-never-set",
    "EventLeftOver": "event-left-over",
    "OutOfBounds": "out-of-bounds",
    "LocalOutOfBounds": "local-out-of-bounds",
    "Misaligned": "misaligned",
    "DroppedTail": "dropped-tail",
    "LocalOverflow": "local-overflow",
    "LocalOverflowOfStaticTensor": "local-overflow",
    "UnwrittenData": "unwritten-data",
    "OperandOverlap": "operand-overlap",
    "TensorLeak": "tensor-leak",
    "DoubleFree": "double-free",
    "QueueMisuse": "queue-misuse",
    "StaleCacheOfWriter": "stale-cache",
    "StaleCacheOfReader": "stale-cache",
    "StaleCacheOfUnflushedFlag": "stale-cache",
    "StaleCacheOfSharedLine": "stale-cache",
    "Unsupported": "unsupported",
}
AFTER = {"AtomicLeftOn": "atomic-left-on", "WrongResult": "wrong-result"}
SEEDS = range(4)


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    workshop = Workshop(tmp_path_factory.mktemp("misuse"))
    add_toys(workshop, "before", BEFORE)
    add_toys(workshop, "after", AFTER)
    return workshop


@pytest.fixture(scope="module")
def runs(toys):
    """For each seed, the first failure of each symbol."""
    cases = case_file(toys, 2, count=100, core_limit=2)
    reports = [toys.json("verify", "toy_*", "--cases", cases, "--seed", seed) for seed in SEEDS]
    assert reports[0]["entries_run"] == 2 * len(BEFORE | AFTER)
    return [{each["symbol"]: each for each in reversed(report["failures"])} for report in reports]


@pytest.mark.parametrize(("function", "kind"), (BEFORE | AFTER).items())
def test_the_fault_is_found_on_every_schedule_and_the_twin_passes(runs, function, kind):
    for failures in runs:
        assert failures.get(f"{function}_faulty", {}).get("kind") == kind
        assert failures.get(f"{function}_twin") is None


def sides(failure):
    return {(party["rank"], party["pipe"], party["location"]) for party in failure["parties"]}


def test_a_race_names_both_sides(runs, toys):
    header = toys.project / "kernels/test/misuse.h"
    within = runs[0]["PipeRace_faulty"]
    rank = within["parties"][0]["rank"]

    assert "MTE2_V" in within["message"]
    assert sides(within) == {
        (rank, "MTE2", line_of(header, "// first side")),
        (rank, "V", line_of(header, "// second side")),
    }
    assert sides(runs[0]["RankRace_faulty"]) == {
        (0, "MTE3", line_of(header, "// writing side")),
        (1, "MTE2", line_of(header, "// reading side")),
    }


def test_a_deadlock_says_who_waits_for_what(runs):
    failure = runs[0]["Deadlock_faulty"]

    assert [party["rank"] for party in failure["parties"]] == [0, 1]
    assert re.search(r"rank 1 block 0 polls offset \d+ of rank 1's flag area", failure["message"])


def test_a_wrong_result_names_the_element_and_its_writer(runs):
    failure = runs[0]["WrongResult_faulty"]

    assert re.fullmatch(r"rank 1 output\[105\] is \d+, expected \d+", failure["message"])
    assert [(party["rank"], party["pipe"]) for party in failure["parties"]] == [(1, "MTE3")]


ATOMIC_SUM = """
#include "test/toy.h"
extern "C" void sum(MeshArgs args) {
  Toy toy(args, Operator::kAllReduceOneShot);
  if (toy.block == 0) toy.Stage();
  SyncAll();
  toy.Meet();
  if (toy.block == 0) Zeroer().ZeroPart(toy.call.output, toy.bytes, 0, 1);
  for (uint32_t peer = 0; peer < toy.size; ++peer) {
    if (peer == 0 || IN_ORDER) SyncAll();
    SetAtomicAdd<float>();
    if (peer == toy.block) toy.Copy(toy.call.output, toy.Window(peer), toy.bytes);
    SetAtomicNone();
  }
  SyncAll();
  toy.Meet();
}
"""


@pytest.mark.parametrize(("in_order", "kinds"), [("false", ["nondeterministic"]), ("true", [])])
def test_a_deterministic_sum_must_not_depend_on_the_schedule(lab, in_order, kinds):
    add_toys(lab, "unused", ["Deadlock"])
    source = '#include "base/zeroer.h"' + ATOMIC_SUM.replace("IN_ORDER", in_order)
    # The toy's step restarts from the tag, which a replay repeats; our barrier does not mind.
    lab.write("templates/sum.cpp.j2", source.replace("toy.Meet()", "Barrier(toy.call.comm).Meet()"))
    lab.write(
        "kernels/sum.toml",
        '[family.sum]\nname = "sum"\ntemplate = "sum.cpp.j2"\nsocs = "950"\nentries = [{symbol = '
        '"sum", dtypes = "float32", layout = "mesh", operator = "all_reduce_one_shot"}]',
    )
    cases = case_file(lab, 4, operator="ALLREDUCE", dtype="FP32", count=500, deterministic=True)

    failures = lab.json("verify", "sum", "--cases", cases)["failures"]

    assert [failure["kind"] for failure in failures] == kinds


def test_a_superkernel_must_drain_its_pipes(lab):
    lab.edit(
        "templates/superkernel.cpp.j2",
        "entry.dtype) }}(call);",
        "entry.dtype) }}(call);\n"
        "AscendC::DataCopy(Tile(AscendC::TPosition::VECIN, 0, 32),"
        " Global<uint8_t>(args.Block()), 32);",
    )

    (failure,) = lab.json("verify", "hccl_ag_superkernel_int8")["failures"]

    assert failure["kind"] == "not-drained"
