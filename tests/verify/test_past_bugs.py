"""The kinds of bug that the vendor's kernels have had are found, and their twins pass."""

import pytest

from support.toys import add_toys, case_file

TWO_CALLS = {"count": 3001, "core_limit": 2, "repeat": 2}
REDUCE = {"operator": "ALLREDUCE", "count": 1001}
RACE = {"rank-race", "core-race"}


@pytest.mark.parametrize(
    ("function", "ranks", "keys", "kinds"),
    [
        ("FlagBeforeData", 3, TWO_CALLS, {"rank-race"}),
        ("UnorderedSteps", 3, REDUCE, {"pipe-race"}),
        ("ReleasedBeforeRead", 3, TWO_CALLS, {"rank-race"}),
        ("NoBarrierBetweenSlices", 2, {"count": 600_000, "buffer_size": 1}, {"rank-race"}),
        ("ByteOffsetOnTypedPointer", 3, TWO_CALLS, {"out-of-bounds"}),
        ("ShortLastRound", 3, {"count": 2600, "core_limit": 2}, RACE),
        ("LastShareSpills", 3, TWO_CALLS, {"rank-race"}),
        ("LeavesEarly", 3, TWO_CALLS, {"deadlock"}),
        ("EightRanksOnly", 9, TWO_CALLS, {"local-out-of-bounds"}),
        ("LimitTooHigh", 3, TWO_CALLS, {"rank-race"}),
        ("OverwritesInput", 3, {**REDUCE, "in_place": True}, {"core-race"}),
        ("PaddingWipesCounters", 3, TWO_CALLS, {"deadlock", "rank-race"}),
        ("ResetsWrongFlag", 3, TWO_CALLS, {"deadlock", "rank-race"}),
        ("TestsOneShare", 64, {**TWO_CALLS, "count": 128}, {"rank-race"}),
    ],
)
def test_a_past_bug_is_found_on_every_schedule(lab, function, ranks, keys, kinds):
    operator = "all_reduce_one_shot" if "operator" in keys else "all_gather"
    add_toys(lab, "past", [function], operator)
    cases = case_file(lab, ranks, **keys)

    for seed in range(3):
        failures = lab.json("verify", "toy_past", "--cases", cases, "--seed", seed)["failures"]

        assert {failure["symbol"] for failure in failures} == {f"{function}_faulty"}, failures
        assert kinds & {failure["kind"] for failure in failures}
