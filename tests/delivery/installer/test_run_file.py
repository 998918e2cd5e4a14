"""The self-extracting file."""

import platform
import random
import subprocess

import pytest

from support import program
from support.installing import AT_P, busybox_path, file_names, listing, shadowed_path, snapshot
from support.manifests import write


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def test_it_has_canns_name(versions):
    assert versions[0].name == f"cann-demo_1.0_linux-{platform.machine()}.run"


@pytest.mark.parametrize("shell", ["dash", "bash", "busybox"])
def test_a_damaged_file_exits_2_and_changes_nothing(versions, user, folder, shell):
    path = busybox_path(folder / "bin") if shell == "busybox" else None
    data = versions[0].read_bytes()
    header_end = data.index(b"\n}\n") + 3
    places = random.Random(6).sample
    in_header = places(range(len("#!/bin/sh\n{"), header_end - 2), 12)
    in_archive = [*places(range(header_end, len(data)), 4), len(data) - 1]
    variants = [
        *(data[:end] for end in [*in_header, header_end, *in_archive]),
        *(flipped(data, index) for index in [data.index(b"package,"), *in_archive]),
        data + b"\n",
    ]

    for variant in variants:
        damaged = write(folder / "x.run", variant)
        result = user.run("sh" if path else program(shell), damaged, "--run", AT_P, path=path)
        assert (result.returncode, listing(user.home)) == (2, {})


def test_a_broken_openssl_is_no_damage(versions, user, folder):
    path = shadowed_path(folder / "bin", openssl="read -r line; echo no libssl >&2; exit 127")

    assert "intact" in user.must(versions[0], "--check", path=path)


def test_it_says_that_it_cannot_run_from_a_pipe(versions, user):
    result = user.run("sh", "-c", 'cat "$0" | sh -s -- --run', versions[0])

    assert (result.returncode, listing(user.home)) == (1, {})
    assert "run the file by its path" in result.stderr


def test_it_installs_with_standard_input_closed(versions, user):
    for _ in range(2):  # CANN asks before the second.
        user.must("sh", "-c", '"$0" --run --install-path=p <&-', versions[0])

    assert "lib/same" in file_names(user.home / "p")


@pytest.mark.parametrize("shell", ["dash", "bash"])
def test_it_needs_no_temporary_folder(versions, user, small_disk, shell):
    small_disk.remount("ro", "noexec")

    user.must(program(shell), versions[0], "--run", AT_P, env={"TMPDIR": small_disk.path})

    assert "lib/same" in file_names(user.home / "p")


@pytest.mark.parametrize("tools", ["gnu", "busybox"])
def test_extract_gives_the_delivery_tree(versions, user, folder, tools):
    path = busybox_path(folder / "bin") if tools == "busybox" else None

    user.must("sh", versions[0], "--noexec", "--extract=new/tree", path=path)

    assert snapshot(user.home / "new/tree") == snapshot(versions[0].parents[1] / "delivery")
    assert [path.name for path in user.home.iterdir()] == ["new"]
    user.must(user.home / "new/tree/install.sh", "--run", AT_P)


def test_extract_overwrites_nothing(versions, user):
    user.does("mkdir x; echo mine >x/install.sh")

    result = user.run(versions[0], "--extract=x")

    assert (result.returncode, (user.home / "x/install.sh").read_text()) == (1, "mine\n")
    assert "not an empty directory" in result.stderr


def test_tar_gets_the_archive(versions, user):
    assert user.must(versions[0], "--tar", "-xOf", "payload/lib/changed") == "1"


def test_its_header_passes_shellcheck(versions):
    header = versions[0].read_bytes().partition(b"\n}\n")[0] + b"\n}\n"

    # The installer calls the functions, which shellcheck takes for unreachable.
    subprocess.run([program("shellcheck"), "--exclude=SC2317", "-"], input=header, check=True)
