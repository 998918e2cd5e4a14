"""A host library beside the kernels says what it will load."""

import subprocess

import pytest

from support import program
from support.manifests import block, files, invoke, write
from support.toolkits import make_toolkit

GATHER, SYNC = "hccl_aiv_all_gather_op.o", "hccl_aiv_sync_op.o"
SERVED = [GATHER, SYNC, "aiv_all_gather_cn_half", "hccl_aiv_sync_rdma", "aiv_rank_size_limit"]


@pytest.fixture
def run(tmp_path):
    """Runs a command on a product whose library, built for real, holds these strings."""
    leaves = (f'value="{name}"' for name in (GATHER, SYNC, "libhccl_alg.so"))
    write(tmp_path / "p.xml", block(files(*leaves)))

    def run(strings, command, *options):
        literals = ", ".join(f'"{text}"' for text in strings)
        source = write(tmp_path / "in/host.cpp", f"const char* names[] = {{{literals}}};")
        link = [program("g++"), "-O2", "-shared", "-fPIC", "-nostdlib", source]
        subprocess.run([*link, "-o", tmp_path / "in/libhccl_alg.so"], check=True)
        return invoke(command, "p.xml", "--package-version=1", *options, cwd=tmp_path)

    return run


@pytest.mark.parametrize("command", ["validate", "package"])
@pytest.mark.parametrize(
    ("more", "code"),
    [
        ("aiv_all_gather_new_fp8_e5m2_t", "missing-for-host"),
        ("aiv_all_reduce_half", "missing-for-host"),  # It is in an object that is not loaded.
        ("hccl_aiv_gather_op.o", "missing-for-host"),
        ("hccl_aiv_broadcast_op.o", "missing-for-host"),  # The manifest does not list it.
        ("/hccl_aiv_op_ascend910B.o", "unsupported-host"),
    ],
)
def test_a_host_that_our_kernels_do_not_serve_stops_the_command(run, tmp_path, command, more, code):
    result = run([*SERVED, more], command, "--delivery-dir=in")

    assert result.exit_code == 1
    assert f"error[{code}]: in/libhccl_alg.so" in result.stderr
    assert more.lstrip("/") in result.stderr
    assert not (tmp_path / "build").exists()


def test_a_served_host_is_named_in_the_device_package(run, tmp_path):
    device = "--backend=cann", "--cann-root", make_toolkit(tmp_path / "cann")

    result = run(SERVED, "package", "--delivery-dir=in", "--soc=910B1", "--no-verify", *device)

    assert result.exit_code == 0, result.stderr
    info = (tmp_path / "build/cann/delivery/package.info").read_text()
    assert "host=hcomm 9.1\nhost=hcomm 9.2\n" in info


def test_staged_objects_are_judged_by_what_they_hold(run, tmp_path):
    write(tmp_path / "in" / GATHER, "\0aiv_all_gather_cn_half\0aiv_only_theirs_half\0")
    write(tmp_path / "in" / SYNC, "\0hccl_aiv_sync_rdma\0")

    assert run([*SERVED, "aiv_only_theirs_half"], "validate", "--staged=in").exit_code == 0
    assert "aiv_b_half," in run([*SERVED, "aiv_b_half"], "package", "--staged=in").stderr
