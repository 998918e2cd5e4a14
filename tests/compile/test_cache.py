import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hccl_build.compile.cache import MAX_ENTRIES_PER_JOB, Cache, CacheEntry
from hccl_build.compile.state import OutputRecord
from support import CHECKOUT
from support.workshop import ADD_INT8, ONE_SHOT, Workshop

BOTH = [f"{ADD_INT8}.o", f"{ONE_SHOT}.o"]
LANE = "kernels/collective/lane.h"


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_another_folder_gets_the_same_objects_from_a_copy_of_the_cache(workshop):
    workshop.run("build", *BOTH)
    other = Workshop(
        workshop.folder / "别处", shutil.copytree(workshop.cache, workshop.folder / "c")
    )
    other.write(LANE, (CHECKOUT / LANE).read_text())

    assert other.json("build", *BOTH) == {"compiled": [], "cached": BOTH, "up_to_date": []}
    assert other.json("build", *BOTH)["up_to_date"] == BOTH
    ours, theirs = workshop.object_file(), other.object_file()
    assert (theirs.read_bytes(), theirs.stat().st_mode) == (ours.read_bytes(), ours.stat().st_mode)


def test_undoing_an_edit_finds_the_earlier_object(workshop):
    workshop.run("build", ONE_SHOT)
    original = workshop.object_file(ONE_SHOT).read_bytes()
    header = workshop.edit(LANE, "= 16;", "= 8;")
    assert workshop.json("build", ONE_SHOT)["compiled"]

    header.unlink()

    assert workshop.json("build", ONE_SHOT)["cached"]
    assert workshop.object_file(ONE_SHOT).read_bytes() == original


@pytest.mark.parametrize("damage", [lambda b: b[:-1] + b"?", lambda b: b[:100], lambda b: b""])
def test_a_damaged_entry_is_compiled_again_and_replaced(workshop, damage):
    workshop.run("build", ADD_INT8)
    for entry in entries(workshop.cache):
        entry.write_bytes(damage(entry.read_bytes()))

    assert workshop.json("build", ADD_INT8, "--build-dir=second")["compiled"]
    assert workshop.json("build", ADD_INT8, "--build-dir=third")["cached"]


def test_a_cached_object_repeats_its_warnings(workshop):
    workshop.edit(LANE, "#pragma once", "#pragma once\n#warning mind this")
    workshop.run("build", ONE_SHOT)

    result = workshop.run("build", ONE_SHOT, "--build-dir=second")

    assert "1 from the cache" in result.stdout
    assert "mind this" in result.stderr


def test_no_cache_neither_reads_nor_writes(workshop):
    workshop.run("build", ADD_INT8)
    before = entries(workshop.cache)

    assert workshop.json("build", *BOTH, "--no-cache", "--build-dir=second")["compiled"] == BOTH
    assert entries(workshop.cache) == before


def test_a_cache_that_cannot_be_written_is_a_warning(workshop):
    (workshop.folder / "file").touch()

    result = workshop.run("build", ADD_INT8, "--cache-dir=file/cache")

    assert result.returncode == 0
    assert "warning[cache-unwritable]" in result.stderr


def test_builds_that_share_a_cache_can_run_at_once(workshop):
    builds = [workshop.start("build", *BOTH, f"--build-dir={n}") for n in range(3)]

    assert [build.communicate()[1] for build in builds] == [""] * 3
    assert len(entries(workshop.cache)) == 3  # Both link the same pointer hooks.
    assert workshop.json("build", *BOTH)["cached"] == BOTH


def entry(mark, size=0):
    return CacheEntry(OutputRecord([], [], bytes([mark]), b""), "", False, bytes(size))


def holding(mark):
    return lambda record: record.fingerprint == bytes([mark])


@given(sizes=st.lists(st.integers(0, 3000), min_size=1, max_size=12), limit=st.integers(0, 9000))
def test_trimming_keeps_to_the_limit_and_to_its_own_files(tmp_path_factory, sizes, limit):
    folder = tmp_path_factory.mktemp("trimmed")
    cache = Cache(folder, limit)
    for mark, size in enumerate(sizes):
        cache.store(bytes([mark % 3]) * 32, entry(mark, size))
    stored = sum(path.stat().st_size for path in entries(folder))
    mine = entries(folder)[0].with_name("notes.txt")
    mine.touch()

    cache.trim()

    kept = sum(path.stat().st_size for path in entries(folder))
    assert kept == stored if stored <= limit else kept <= limit
    assert mine.exists()


def test_the_entry_that_was_used_last_outlives_newer_ones(tmp_path):
    cache = Cache(tmp_path, 2500)
    keys = [bytes([mark]) * 32 for mark in range(3)]
    for mark, key in enumerate(keys):
        cache.store(key, entry(mark, 1000))
        os.utime(*(tmp_path / "objects-1" / key.hex()).iterdir(), (mark, mark))
    cache.find(keys[0], holding(0))

    cache.trim()

    assert [bool(cache.find(key, holding(n))) for n, key in enumerate(keys)] == [True, False, True]


def test_one_job_keeps_only_so_many_entries(tmp_path):
    cache = Cache(tmp_path, 1 << 20)
    for mark in range(2 * MAX_ENTRIES_PER_JOB):
        cache.store(bytes(32), entry(mark))

    assert len(entries(tmp_path)) == MAX_ENTRIES_PER_JOB
