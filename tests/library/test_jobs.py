"""Jobs that use equal rank tables at once, with no variable of ours set."""

import shlex
import signal
import time

import pytest

from support.library import finish, write_table


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path, 2)


def sums(processes):
    return [finish(process).stdout.split() for process in processes]


def interleaved(start):
    """Ranks of jobs that add up to 3 and to 300, in the order in which they would mix."""
    return [start(job, rank) for job, rank in [(1, 0), (100, 1), (1, 1), (100, 0)]]


def test_jobs_with_copies_of_a_table(hcomm_cpu, member, table):
    tables = {1: table, 100: table.with_name("copy.json")}
    tables[100].write_bytes(table.read_bytes())

    ranks = interleaved(lambda job, rank: hcomm_cpu.start(member, tables[job], rank, SCALE=job))

    assert sums(ranks) == [["3"], ["300"]] * 2


@pytest.mark.parametrize("variable", ["PMIX_NAMESPACE", "SLURM_STEP_ID", "HCCL_CPU_JOB"])
def test_jobs_that_their_launcher_names(hcomm_cpu, member, table, variable):
    def start(job, rank):
        return hcomm_cpu.start(member, table, rank, SCALE=job, **{variable: f"{table}{job}"})

    assert sums(interleaved(start)) == [["3"], ["300"]] * 2


def test_jobs_in_two_folders(hcomm_cpu, member, table):
    def start(job, rank):
        folder = table.with_name(str(job))
        folder.mkdir(exist_ok=True)
        return hcomm_cpu.start(member, table, rank, SCALE=job, cwd=folder)

    assert sums(interleaved(start)) == [["3"], ["300"]] * 2


def test_jobs_that_two_scripts_start(hcomm_cpu, member, table):
    def start(job, first, second):
        rank = f"timeout 90 {shlex.join(map(str, [member, table]))}"
        script = f"{rank} {first} & sleep 0.2; {rank} {second}; wait"
        return hcomm_cpu.start("sh", "-c", script, SCALE=job)

    assert sums([start(1, 0, 1), start(100, 1, 0)]) == [["3", "3"], ["300", "300"]]


def test_jobs_whose_ranks_are_threads(hcomm_cpu, member, table):
    jobs = [hcomm_cpu.start(member, table, 0, 1, SCALE=job) for job in (1, 100, 1, 100)]

    assert sums(jobs) == [["3", "3"], ["300", "300"]] * 2


def test_ranks_with_scripts_of_their_own_still_meet(hcomm_cpu, member, table):
    link = table.with_name("link.json")
    link.symlink_to(table)
    script = '"$0" "$1" "$2" || exit 1'

    ranks = [
        hcomm_cpu.start("sh", "-c", script, member, path, rank)
        for rank, path in enumerate([table, link])
    ]

    assert sums(ranks) == [["3"], ["3"]]


def test_jobs_that_one_parent_starts_in_one_folder_fail_instead_of_mixing(hcomm_cpu, member, table):
    def start(job, rank):
        return hcomm_cpu.start(member, table, rank, SCALE=job)

    # Held back until the other two have met, so that those are sure to be of different jobs.
    late = [start(1, 1), start(100, 0)]
    for process in late:
        process.send_signal(signal.SIGSTOP)
    early = [start(1, 0), start(100, 1)]
    time.sleep(1.2)
    for process in late:
        process.send_signal(signal.SIGCONT)

    for result in [finish(rank) for rank in early + late]:
        assert result.stdout.startswith("failed with ")
        assert "give each job its own HCCL_CPU_JOB" in result.stderr


def test_a_job_that_cannot_be_told_from_a_running_one_is_refused(hcomm_cpu, member, table):
    def start(**variables):
        return hcomm_cpu.start(member, table, 0, 1, HCCL_CPU_JOB=table, **variables)

    with start(THEN="sleep") as running:
        assert [running.stdout.readline() for _ in range(2)] == ["asleep\n"] * 2
        result = finish(start())
        running.kill()

    assert result.stdout.startswith("failed with 7\n")
    assert "give each job its own HCCL_CPU_JOB" in result.stderr
