"""Ranks that are processes of their own, and what happens when one ends or never comes."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from support.library import PATIENCE_SECONDS, finish, write_table


@pytest.fixture
def start(hcomm_cpu, member, tmp_path):
    """Starts a rank of three."""
    table = write_table(tmp_path, 3)

    def started(rank, **variables):
        variables.setdefault("HCCL_CPU_JOB", tmp_path)
        process = stack.enter_context(hcomm_cpu.start(member, table, rank, **variables))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        yield started


def until(find):
    end = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < end
        time.sleep(0.01)
    return found


def segments_made_by(*processes):
    """The modes of their System V segments."""
    rows = [line.split() for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]]
    return [row[2] for row in rows if int(row[4]) in {process.pid for process in processes}]


def descriptors_of(process):
    targets = []
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            targets.append(str(link.readlink()))
    return targets


def roster_of(process):
    """Waits until the rank has joined, and has no other rank's roster open to clear it away."""

    def find():
        threads = Path(f"/proc/{process.pid}/task").iterdir()
        is_attached = "SYSV" in Path(f"/proc/{process.pid}/maps").read_text()
        is_asleep = all(") S " in (thread / "stat").read_text() for thread in threads)
        return is_attached and is_asleep and [x for x in descriptors_of(process) if "/shm/" in x]

    (name,) = until(find)
    return Path(name)


def test_ranks_meet_in_private_memory_and_leave_none(start):
    first = start(2)
    roster = roster_of(first)
    assert roster.stat().st_mode & 0o777 == 0o600
    assert [mode[-3:] for mode in segments_made_by(first)] == ["600"]

    ranks = [first, start(0), start(1)]

    assert [finish(rank).stdout for rank in ranks] == ["7\n"] * 3
    assert not roster.exists()
    assert segments_made_by(*ranks) == []


@pytest.mark.parametrize("deed", ["sleep", "repeat"])
def test_a_killed_rank_fails_its_peers(start, deed):
    peers, victim = [start(0, THEN="repeat"), start(2, THEN="repeat")], start(1, THEN=deed)
    assert victim.stdout.readline() in ("asleep\n", "7\n")
    assert not any("socket" in target for target in descriptors_of(victim))

    victim.kill()

    for result in map(finish, peers):
        assert result.stdout.endswith("failed with 507035\n")
        assert "has exited or died" in result.stderr
    victim.wait()
    assert segments_made_by(victim, *peers) == []


def test_a_rank_killed_before_all_have_come_fails_those_that_wait(start):
    victim = start(0)
    roster = roster_of(victim)
    peer = start(1)
    roster_of(peer)

    victim.kill()

    assert "HcclCommInitClusterInfo: rank 0 has exited or died" in finish(peer).stderr
    assert not roster.exists()


def test_a_job_starts_afresh_after_one_that_was_killed_while_it_waited(start):
    victim = start(0)
    roster = roster_of(victim)
    victim.kill()
    victim.wait()

    ranks = [start(rank) for rank in range(3)]

    assert [finish(rank).stdout for rank in ranks] == ["7\n"] * 3
    assert not roster.exists()
    assert segments_made_by(victim, *ranks) == []


def test_a_rank_that_comes_twice_is_refused(start):
    results = [finish(process) for process in [start(1), start(1)]]

    assert all("rank 1 came twice" in result.stderr for result in results)


def test_the_ranks_that_never_come_are_named(start):
    result = finish(start(1, HASTE=1000, HCCL_CONNECT_TIMEOUT=300))

    assert result.stdout == "failed with 9\n"
    assert "did not come within 300 s (HCCL_CONNECT_TIMEOUT): 0 2" in result.stderr
    assert result.stderr.count("for these ranks to come: 0 2") == 1


def test_a_long_wait_is_announced(start):
    start(0, THEN="sleep"), start(1, THEN="sleep")

    lines = start(2, HASTE=20, HCCL_CONNECT_TIMEOUT=7200).stderr

    notice = next(line for line in lines if "ranks to come" not in line)
    assert "rank 2 in HcclAllReduce(1 x INT32, SUM) is still waiting for ranks 0, 1" in notice


def test_a_wait_ends_at_the_execution_timeout(start):
    start(0, THEN="sleep"), start(1, THEN="sleep")

    result = finish(start(2, HCCL_EXEC_TIMEOUT="0.25"))

    assert result.stdout == "failed with 507034\n"
    assert "waited 0.25 s (HCCL_EXEC_TIMEOUT) for ranks 0, 1" in result.stderr


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"HCCL_DETERMINISTIC": "true"}, "rank 2 called HcclAllReduce(1 x INT32, SUM, determin"),
        ({"HCCL_BUFFSIZE": "7"}, "3 ranks on Ascend910B1 with HCCL_BUFFSIZE 7"),
        ({"HCCL_CPU_SOC": "910_93"}, "3 ranks on Ascend910_93"),
    ],
)
def test_ranks_with_different_settings_all_fail(start, variables, words):
    first = start(0)
    roster_of(first)
    second = start(1)
    roster_of(second)

    results = [finish(rank) for rank in (start(2, **variables), first, second)]

    assert all(words in result.stderr for result in results)
