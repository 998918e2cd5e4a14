"""A real distccd, which listens on the loopback address only."""

import os
import socket
import subprocess
import time

import pytest

from support import program
from support.toolkits import make_toolkit
from support.workshop import ADD_INT8, ONE_SHOT


@pytest.fixture
def farm(tmp_path):
    """The environment that sends compiles to the server, and the server's log."""
    program("distcc")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path / "distccd.log"
    options = ["--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1", "--jobs=2"]
    with log.open("w") as stream:
        server = subprocess.Popen(
            [program("distccd"), *options, f"--port={port}", "--log-stderr", "--log-level=info"],
            stderr=stream,
            cwd="/",
            env={"PATH": os.environ["PATH"]},
            start_new_session=True,
        )
    try:
        while "listening on" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.02)
        yield {"DISTCC_HOSTS": f"127.0.0.1:{port}", "DISTCC_DIR": str(tmp_path)}, log
    finally:
        server.terminate()
        server.wait()


def test_cpu_objects_are_compiled_by_the_server_and_come_out_the_same(workshop, farm):
    env, log = farm
    names = (ADD_INT8, ONE_SHOT)
    workshop.run("build", *names, "--no-cache")
    local = [workshop.object_file(name).read_bytes() for name in names]
    for name in names:
        workshop.object_file(name).unlink()

    result = workshop.run("build", *names, "--launcher=distcc", env={**env, "DISTCC_FALLBACK": "0"})

    assert (result.returncode, result.stderr) == (0, "")
    assert log.read_text().count("COMPILE_OK") == 2
    assert [workshop.object_file(name).read_bytes() for name in names] == local
    assert len(workshop.json("build", *names)["up_to_date"]) == 2
    workshop.edit("kernels/collective/lane.h", "= 16;", "= 8;")
    assert workshop.json("build", *names)["compiled"] == [f"{ONE_SHOT}.o"]


def test_distcc_runs_the_device_compiler_locally(workshop, farm):
    env, log = farm
    device = ("--backend=cann", f"--cann-root={make_toolkit(workshop.folder / 'cann')}")

    assert workshop.json("build", ADD_INT8, *device, "--launcher=distcc", env=env)["compiled"]
    assert "COMPILE" not in log.read_text()
