"""Faults in how blocks share memory are found on any schedule, and right code is never blamed."""

from pathlib import Path

import numpy as np
import pytest

from hccl_build.sim import Cluster, KernelFault, compile_kernel

SOURCE = Path(__file__).with_name("kernels") / "sharing.cpp"
SEEDS = range(12)
FAULTS = {
    "raw_read_past_the_end": "out-of-bounds",
    "raw_write_before_the_start": "out-of-bounds",
    "raw_read_races": "core-race",
    "read_races_with_the_first_write": "core-race",
    "raw_read_overtakes_a_copy": "pipe-race",
    "raw_write_stays_in_the_cache": "stale-cache",
    "raw_local_read_overtakes_a_load": "pipe-race",
    "raw_local_write_past_the_end": "local-out-of-bounds",
    "static_ticket": "shared-static",
    "two_scalar_writers_of_a_line": "stale-cache",
    "scalar_writer_beside_a_copy": "stale-cache",
    "line_cached_too_early": "stale-cache",
    "poll_through_the_cache": "stale-cache",
    "peek_at_a_small_store": "core-race",
    "peek_at_repeated_stores": "core-race",
    "small_data_overwritten_early": "core-race",
    "wait_that_the_old_value_passes": "core-race",
    "poll_with_the_vector_unit": "core-race",
    "work_in_place_overtakes_a_read": "pipe-race",
    "load_overtakes_a_scalar_loop": "pipe-race",
    "load_overtakes_an_arrival": "pipe-race",
    "computes_on_unwritten_memory": "unwritten-data",
    "scalar_reads_unwritten_memory": "unwritten-data",
    "adds_to_unwritten_memory": "unwritten-data",
    "copies_unwritten_memory": "unwritten-data",
    "loads_nothing_of_use": "unwritten-data",
}
RIGHT = (
    "arrives_at_every_counter",
    "rising_counter",
    "flushes_two_flags_in_turn",
    "takes_turns_with_wide_flags",
)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernel(SOURCE, soc="910B1")


def run(entry, *, faulty=False, seed=0, checks=True, blocks=2):
    """The findings, and what the kernel left in `data`."""
    with Cluster("910B1", seed=seed, checks=checks) as cluster:
        data = cluster[0].tensor(np.zeros(1024, np.int32))
        cluster[0].launch(entry, data, cluster[0].empty(1024, np.int32), faulty, blocks=blocks)
        try:
            cluster.run()
        except KernelFault as fault:
            return fault.findings, data.numpy()
        return [], data.numpy()


def kinds(entry, **options):
    return [finding.kind for finding in run(entry, **options)[0]]


@pytest.mark.parametrize(("name", "kind"), FAULTS.items())
def test_the_fault_is_found_at_its_line_on_every_schedule(kernels, name, kind):
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marked = {number for number, text in lines if text.endswith(f"// {name}")}

    for seed in SEEDS:
        findings, _ = run(kernels[name], faulty=True, seed=seed)

        assert {finding.kind for finding in findings} == {kind}, seed
        named = {party.location.line for finding in findings for party in finding.parties}
        assert marked <= named, seed


@pytest.mark.parametrize("name", [*FAULTS, *RIGHT])
def test_the_twin_passes_on_every_schedule(kernels, name):
    for seed in SEEDS:
        assert run(kernels[name], seed=seed)[0] == [], seed


def test_a_crash_at_a_null_pointer_names_the_access(kernels):
    with Cluster("910B1") as cluster:
        cluster[0].launch(kernels["raw_read_past_the_end"], None, None, False, blocks=1)
        with pytest.raises(KernelFault, match=r"(?s)crash.*a read through a pointer at .*sharing"):
            cluster.run()


def test_a_run_carries_on_and_reports_each_fault_once(kernels):
    assert sorted(kinds(kernels["two_faults"])) == ["event-left-over", "out-of-bounds", "pipe-race"]


@pytest.mark.parametrize("name", ["pauses", "rereads_a_table"])
def test_a_long_loop_is_no_hang_or_deadlock(kernels, name):
    assert kinds(kernels[name]) == []


@pytest.mark.parametrize("checks", [True, False])
def test_pointers_and_tensors_see_each_others_writes(kernels, checks):
    findings, data = run(kernels["mixes_pointers_and_tensors"], checks=checks)

    assert findings == []
    assert data[:3].tolist() == [21, 42, 3]
    assert data[15:17].tolist() == [21, 42]


@pytest.mark.parametrize("checks", [True, False])
def test_more_blocks_than_cores_run_in_waves(kernels, checks):
    findings, data = run(kernels["marks_its_line"], checks=checks, blocks=64)

    assert findings == []
    assert data[::16].tolist() == list(range(64))


def test_blocks_cannot_wait_for_a_later_wave(kernels):
    assert kinds(kernels["marks_its_line"], faulty=True, blocks=49) == ["too-many-blocks"]


def test_auto_sync_assumes_only_what_the_compiler_inserts(kernels):
    name = "leaves_synchronisation_out"
    synchronised = compile_kernel(SOURCE, soc="910B1", auto_sync=True)[name]

    def lacking(entry):
        return {finding.message.split()[-1] for finding in run(entry, faulty=True)[0]}

    assert lacking(kernels[name]) == {"PipeBarrier<PIPE_V>", "V_S", "S_MTE3", "MTE2_V"}
    assert lacking(synchronised) == {"MTE2_V"}
    assert kinds(synchronised) == []
