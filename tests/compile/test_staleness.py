"""Content decides what is compiled again."""

import os
import shutil
import signal
import time

import pytest

from hccl_build.compile.state import STATE
from hccl_build.generate.texts import MEMO
from support import CHECKOUT
from support.workshop import ADD_INT8, ONE_SHOT

BOTH = [f"{ADD_INT8}.o", f"{ONE_SHOT}.o"]
LANE = "kernels/collective/lane.h"


@pytest.fixture
def uncached(workshop):
    workshop.env["HCCL_BUILD_CACHE_SIZE"] = "0"
    return workshop


def compiled(workshop, *options, env=None):
    return workshop.json("build", *BOTH, *options, env=env)["compiled"]


def dates(workshop):
    files = (path for path in workshop.build_dir.rglob("*") if not path.name.startswith("."))
    return {path: path.lstat().st_mtime_ns for path in files if not path.is_dir()}


def test_a_build_with_nothing_to_do_runs_writes_and_loads_nothing(uncached):
    env = {"CXX": uncached.script("c++", f'echo >>{uncached.folder}/calls; exec g++ "$@"')}
    assert compiled(uncached, env=env) == BOTH
    (uncached.folder / "calls").unlink()
    before = dates(uncached)

    result = uncached.run("build", *BOTH, "--json", env={**env, "PYTHONPROFILEIMPORTTIME": "1"})

    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert '"compiled": []' in result.stdout
    assert "click" in imported
    assert not imported & {"jinja2", "lxml", "numpy", "elftools"}
    assert not (uncached.folder / "calls").exists()
    assert dates(uncached) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (LANE, "= 16;", "= 8;", BOTH[1:]),
        ("templates/elementwise.cpp.j2", "(x, y,", "(y, x,", BOTH[:1]),
        ("kernels/socs.toml", "npu_arch = 1001", "npu_arch = 1002", BOTH[:1]),
        ("templates/memset.cpp.j2", "  hccl::", " \thccl::", []),
    ],
)
def test_an_edit_that_keeps_size_and_date_rebuilds_only_its_dependants(
    uncached, file, old, new, expected
):
    path = uncached.write(file, (CHECKOUT / file).read_text())
    os.utime(path, (0, 0))
    compiled(uncached)

    os.utime(uncached.edit(file, old, new), (0, 0))

    assert compiled(uncached) == expected


def test_such_an_edit_also_shows_once_the_digest_is_remembered(uncached):
    os.utime(uncached.write(LANE, (CHECKOUT / LANE).read_text()), (0, 0))
    time.sleep(2.1)
    compiled(uncached)

    os.utime(uncached.edit(LANE, "= 16;", "= 8;"), (0, 0))

    assert compiled(uncached) == BOTH[1:]


def test_a_new_date_or_an_equal_copy_in_the_project_rebuilds_nothing(uncached):
    compiled(uncached)

    uncached.write(LANE, (CHECKOUT / LANE).read_text())

    assert compiled(uncached) == []


@pytest.mark.parametrize(
    "header", ["base/reducer.h", "kernel_operator.h", "dynamic/base/reducer.h", "stdint.h"]
)
def test_a_new_header_that_hides_another_is_noticed(uncached, header):
    compiled(uncached)

    mine = uncached.write(f"kernels/{header}", "#error mine\n")
    assert "#error mine" in uncached.run("build", ADD_INT8).stderr

    mine.unlink()
    assert compiled(uncached) == BOTH[:1]


@pytest.mark.parametrize(
    ("asking", "new"),
    [
        ('__has_include("local.h")', "project/kernels/dynamic/local.h"),
        ("__has_include(<deep/local.h>)", "second/deep/local.h"),
        ("__has_include(NAME)", "project/kernels/named.h"),
        ("1\n#include <op.h>\n#else", "first/op.h"),
        ("1\n#include <op.h>\n#else", "option/op.h"),
    ],
)
def test_a_new_header_that_was_looked_for_rebuilds_even_from_the_cache(workshop, asking, new):
    lookup = f'#pragma once\n#define NAME "named.h"\n#if {asking}\n#error mine\n#endif'
    workshop.edit("kernels/dynamic/elementwise.h", "#pragma once", lookup)
    workshop.write("../second/op.h", "")
    top = workshop.folder
    workshop.env |= {"CPATH": f"{top}/first:{top}/second", "CXX": f"g++ -I{top}/option"}
    assert workshop.json("build", ADD_INT8)["compiled"]

    workshop.write(f"../{new}", "#error mine\n")

    assert "#error mine" in workshop.run("build", ADD_INT8).stderr
    assert "#error mine" in workshop.run("build", ADD_INT8, "--build-dir=fresh").stderr


def test_a_precompiled_header_changes_no_object_and_hides_no_edit(uncached):
    log = uncached.folder / "calls"
    env = {"CXX": uncached.script("c++", f'echo "$@" >>{log}; exec g++ "$@"')}
    header = uncached.write("kernels/kernel_operator.h", "#include_next <kernel_operator.h>\n")
    uncached.run("build", "dynamic_[am][du]*_v80", env=env)
    assert log.read_text().count("c++-header") == 1
    together = uncached.object_file().read_bytes()

    header.write_text(f"{header.read_text()}// Edited.\n")

    assert uncached.json("build", ADD_INT8, env=env)["compiled"]
    assert uncached.object_file().read_bytes() == together
    assert not list(uncached.build_dir.rglob("*.gch"))


def test_another_compiler_or_flag_rebuilds(workshop):
    wrapper = workshop.script("c++", 'exec g++ "$@"')
    compiled(workshop, env={"CXX": wrapper})

    workshop.script("c++", 'exec g++ -O0 "$@"')
    assert compiled(workshop, env={"CXX": wrapper}) == BOTH
    assert compiled(workshop, env={"CXX": f"{wrapper} -DX"}) == BOTH
    assert compiled(workshop, env={"CXX": wrapper, "CPATH": "/x"}) == BOTH


def test_an_upgrade_of_a_program_behind_the_driver_rebuilds(workshop):
    env = {"CXX": f"g++ -B{workshop.folder}/"}
    workshop.script("as", 'exec as "$@"')
    compiled(workshop, env=env)

    workshop.script("as", '# Upgraded.\nexec as "$@"')

    assert compiled(workshop, env=env) == BOTH


@pytest.mark.parametrize(
    "file", [f"cpu/objects/{ADD_INT8}.o", f"sources/{ADD_INT8}.cpp", f"cpu/{STATE}", MEMO]
)
def test_damage_in_the_build_folder_is_repaired(uncached, file):
    compiled(uncached)
    good = uncached.object_file().read_bytes()
    (uncached.build_dir / file).write_bytes(b"\xc1damaged")

    assert uncached.run("build", ADD_INT8).returncode == 0
    assert uncached.object_file().read_bytes() == good


def test_a_header_saved_while_it_is_compiled_is_compiled_again(workshop):
    header = workshop.write(LANE, (CHECKOUT / LANE).read_text())
    editing = workshop.script("launcher", f'"$@" && sed -i "s/= 16;/= 8;/" {header}')
    workshop.run("build", ONE_SHOT, "--launcher", editing)

    assert workshop.json("build", ONE_SHOT)["compiled"] == BOTH[1:]


def test_what_was_made_for_a_removed_kernel_goes_and_all_else_stays(uncached):
    compiled(uncached)
    mine = uncached.object_file("mine")
    mine.touch()
    uncached.write("kernels/superkernels.toml", "")

    uncached.run("build", "MemSet*910")

    assert not list(uncached.build_dir.rglob(f"{ONE_SHOT}*"))
    assert uncached.object_file(ADD_INT8).exists()
    assert mine.exists()


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_build_leaves_nothing_wrong(workshop, number):
    compiled(workshop, "--no-cache")
    good = workshop.object_file().read_bytes()
    workshop.object_file().unlink()
    begun = workshop.folder / "begun"
    stalling = f"echo half >{workshop.object_file()}; touch {begun}; exec sleep 3"
    build = workshop.start("build", *BOTH, "--launcher", workshop.script("stall", stalling))
    wait_for(begun)

    os.killpg(build.pid, number)

    assert "Traceback" not in build.communicate()[1]
    assert build.returncode != 0
    assert compiled(workshop) == BOTH[:1]
    assert workshop.object_file().read_bytes() == good


def test_two_builds_in_one_folder_take_turns(uncached):
    begun, go = uncached.folder / "begun", uncached.folder / "go"
    gate = uncached.script("gate", f'touch {begun}; until [ -e {go} ]; do sleep 0.1; done; "$@"')
    first = uncached.start("build", *BOTH, "--launcher", gate)
    try:
        wait_for(begun)
        second = uncached.start("build", *BOTH)
        assert "waiting for another hccl-build" in second.stderr.readline()
    finally:
        go.touch()

    assert "2 compiled" in first.communicate()[0]
    assert "2 up to date" in second.communicate()[0]


@pytest.mark.parametrize(
    ("folder", "directive"),
    [("templates", '{% include "common/note.h" %}\n'), ("kernels", '#include "common/note.h"\n')],
)
def test_an_edit_in_a_linked_folder_rebuilds(uncached, folder, directive):
    note = uncached.write("elsewhere/note.h", "static_assert(1);\n")
    uncached.edit("templates/elementwise.cpp.j2", "using namespace", f"{directive}using namespace")
    (uncached.project / folder / "common").symlink_to(note.parent)
    (note.parent / "loop").symlink_to(note.parent)
    assert compiled(uncached) == BOTH

    note.write_text("static_assert(2);\n")

    assert compiled(uncached) == BOTH[:1]


def test_a_hidden_template_is_not_found_since_its_edits_would_go_unseen(uncached):
    uncached.write("templates/.note.j2", "")
    uncached.edit("templates/elementwise.cpp.j2", "using ", '{% include ".note.j2" %}using ')

    assert "error[template-missing]" in uncached.run("generate").stderr


def test_a_build_folder_that_was_copied_without_its_links_follows_edits(uncached):
    compiled(uncached)
    shutil.copytree(uncached.build_dir, uncached.folder / "copy")
    uncached.edit(LANE, "= 16;", "= 8;")

    assert compiled(uncached, "--build-dir=copy") == BOTH[1:]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_compiler_does_not_outlive_its_command_into_the_next_build(uncached, number):
    begun, done = uncached.folder / "begun", uncached.folder / "done"
    late = f"trap 'touch {done}' EXIT; trap exit TERM PIPE; touch {begun}; sleep 2"
    late += f"; echo stale >{uncached.object_file()}"
    first = uncached.start("build", ADD_INT8, "--launcher", uncached.script("late", late))
    wait_for(begun)
    first.send_signal(number)
    first.wait()

    assert compiled(uncached) == BOTH

    wait_for(done)
    first.communicate()
    assert uncached.object_file().read_bytes().startswith(b"\x7fELF")


def test_a_header_of_the_user_is_not_precompiled_and_so_needs_no_guard(uncached):
    uncached.write("kernels/once.h", "struct Once {};\n")
    first = '#include "dynamic/elementwise.h"'
    uncached.edit("templates/elementwise.cpp.j2", first, f'{first}\n#include "once.h"')

    assert len(uncached.json("build", "dynamic_add_*_v80")["compiled"]) == 4


@pytest.mark.parametrize(
    ("first_line", "headers"), [("// Mine.", 1), ("#define ASCENDC_DUMP 0", 0)]
)
def test_a_projects_family_shares_a_header_unless_it_comes_first(uncached, first_line, headers):
    log = uncached.folder / "calls"
    env = {"CXX": uncached.script("c++", f'echo "$@" >>{log}; exec g++ "$@"')}
    uncached.write("kernels/mine.toml", (CHECKOUT / "kernels/dynamic.toml").read_text())
    uncached.write("kernels/dynamic.toml", "")
    first = '#include "dynamic/elementwise.h"'
    uncached.edit("templates/elementwise.cpp.j2", first, f"{first_line}\n{first}")

    uncached.run("build", "dynamic_add_*_v80", env=env)

    assert log.read_text().count("c++-header") == headers
