"""Mistakes put into the real templates and headers must be found."""

import json
import shlex
import subprocess
import sys

import pytest

from support import hccl_build, program
from support.toys import case_file
from support.workshop import ADD_INT8, ONE_SHOT, line_of

ELEMENTWISE = "templates/elementwise.cpp.j2"
SUPERKERNEL = "templates/superkernel.cpp.j2"
CALL = "  {{ algorithm(kernel, entry, entry.dtype) }}(call);"
BODY = "tiling) {"


def failures(lab, *arguments):
    result = lab.run("verify", *arguments, "--json")
    assert result.returncode == 1, result.stderr
    return json.loads(result.stdout)["failures"]


@pytest.mark.parametrize(
    ("file", "old", "new", "kernel", "kind"),
    [
        (ELEMENTWISE, "{{ entry.operator | pascal }}", "Maximum", ADD_INT8, "wrong-result"),
        (ELEMENTWISE, "(x, y,", "(x + 1, y,", ADD_INT8, "out-of-bounds"),
        (ELEMENTWISE, "(x, y,", "(x, x,", ADD_INT8, "wrong-result"),
        (ELEMENTWISE, BODY, BODY + "result[-1] = 0;", ADD_INT8, "out-of-bounds"),
        (ELEMENTWISE, "kLocalBytes);", "2 * kLocalBytes);", ADD_INT8, "local-overflow"),
        (ELEMENTWISE, "GM_ADDR tiling)", "GM_ADDR tiling, GM_ADDR)", ADD_INT8, "bad-arguments"),
        (
            SUPERKERNEL,
            CALL,
            "Call c = call; c.reduceOp = 0; AllReduce<Native<half>>(c);",
            ONE_SHOT,
            "wrong-result",
        ),
        (
            SUPERKERNEL,
            CALL,
            "Call c = call; c.bytes -= 2; AllReduce<Native<half>>(c);",
            ONE_SHOT,
            "wrong-result",
        ),
        (SUPERKERNEL, CALL, "if (call.comm.rank != 1)" + CALL, ONE_SHOT, "deadlock"),
        (
            "kernels/base/arithmetic.h",
            "if (operation.CanOverflow())",
            "if (!operation.CanOverflow())",
            ADD_INT8,
            "wrong-result",
        ),
        (
            "kernels/collective/barrier.h",
            "Await<AscendC::HardEvent::S_MTE3>();",
            "",
            ONE_SHOT,
            "pipe-race",
        ),
    ],
)
def test_a_mistake_fails_verification(lab, file, old, new, kernel, kind):
    lab.edit(file, old, new)

    assert {failure["kind"] for failure in failures(lab, kernel)} == {kind}


def test_a_misplaced_share_shows_in_a_copy(lab):
    lab.edit(
        "kernels/collective/patterns.h",
        "pattern.collected.Of(peer)",
        "pattern.collected.Of(call.comm.size - 1 - peer)",
    )
    cases = case_file(lab, 3, dtype="uint8", count=100, mode="OFFLOAD")

    report = lab.json("verify", "hccl_ag_superkernel_mesh_1d_uint8", "--cases", cases)

    assert [failure["kind"] for failure in report["failures"]] == ["wrong-result"]


def test_a_window_that_is_a_peers_input_is_read_only(lab):
    store = "c.output = c.comm.window.of[(c.comm.rank + 1) % c.comm.size];"
    lab.edit(SUPERKERNEL, CALL, f"Call c = call; if (c.comm.windowIsInput) {store} AllToAll(c);")

    failure = failures(lab, "hccl_a2a_superkernel_int32")[0]

    assert failure["kind"] == "out-of-bounds"
    assert "input window, which is read-only" in failure["message"]


def test_a_barrier_that_trusts_old_flags_is_found(lab):
    lab.edit("kernels/collective/barrier.h", "outbox_.GetValue(0) >> kFlagBits;", "0;")

    assert failures(lab, ONE_SHOT)


def test_a_barrier_that_does_not_wait_is_found(lab):
    lab.edit("kernels/collective/sync.h", "Barrier(comm).Meet();", "")
    lab.edit("kernels/collective/sync.h", "Mailboxes(comm).AllToAll(0, 0, 0)", "")

    found = failures(lab, "hccl_aiv_sync_op")

    assert [failure["symbol"] for failure in found] == ["hccl_aiv_sync", "hccl_aiv_sync_rdma"]


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("*(volatile int*)nullptr = 0;", "crash"),
        ("for (volatile int spin = 0;;) (void)+spin;", "hang"),
        ("volatile char deep[1 << 20]; for (int i = sizeof deep; i--;) deep[i] = 0;", "crash"),
    ],
)
def test_a_kernel_that_dies_is_a_failure_and_the_others_still_run(lab, statement, kind):
    lab.edit(ELEMENTWISE, BODY, BODY + statement)

    report = lab.json("verify", ADD_INT8, ONE_SHOT, "--timeout", "2")

    assert report["entries_run"] == 3
    assert [(f["kernel"], f["kind"]) for f in report["failures"]] == [(f"{ADD_INT8}.o", kind)] * 2


def test_a_failure_names_its_line_and_can_be_replayed(lab):
    header = lab.edit("kernels/base/transfer.h", "(tile, source, whole)", "(tile, source, bytes)")

    found = failures(lab, "dynamic_add_int*_v80", "--seed", "7")

    first = [failure for failure in found if failure["kind"] == "dropped-tail"][-1]
    assert first["location"] == line_of(header, "(tile, source, bytes)")
    replayed = hccl_build(*shlex.split(first["replay"])[1:], "--json", cwd=lab.folder)
    assert any(
        all(again[key] == first[key] for key in ("symbol", "location", "message", "case"))
        for again in json.loads(replayed.stdout)["failures"]
    )


def test_what_a_kernel_prints_stays_out_of_the_json(lab):
    lab.edit(ELEMENTWISE, "using namespace", "#include <unistd.h>\nusing namespace")
    lab.edit(ELEMENTWISE, BODY, BODY + 'if (write(1, "hello", 5) < 0) return;')

    assert lab.json("verify", ADD_INT8)["failures"] == []


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_both_sides_of_a_race_in_a_helper_are_traced_to_the_algorithm(lab, compiler):
    patterns = lab.edit("kernels/collective/patterns.h", "exchange.ShareResults();", ";")
    lab.edit(
        "kernels/collective/exchange.h", "Step(), 0);\n  }", "Step() + 1, 0); }"
    )  # The same bank.
    kernel = "hccl_ar_superkernel_mesh_1d_twoshot_int32"

    failure = lab.json("verify", kernel, env={"CXX": program(compiler)})["failures"][0]

    reading, writing = (party["callers"] for party in failure["parties"])
    assert line_of(patterns, "copier.Queue(") in reading
    assert line_of(patterns, "combiner.Into(") in writing
    entry = line_of(lab.build_dir / f"sources/{kernel}.cpp", "AllReduceTwoShot<")
    assert reading[-1] == writing[-1] == entry


def test_a_model_that_cannot_be_loaded_is_not_blamed_on_a_kernel(lab):
    library = lab.write("libhccl_cpu_model.so", "not a library")
    script = f"from hccl_build.sim.interface import *; load_library(Path('{library}'))"

    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert "error[bad-runtime]" in result.stderr
