"""The output folder loses only what `package` made."""

import os
import signal
import subprocess
import sys
import time

import pytest

from support.installing import listing, snapshot
from support.manifests import files
from support.releases import one, release, released, tool

STEM = "dist/cann-demo_3.4.5_linux-x86_64"
OPTIONS = ("--format=tree,run,tar,oci,deb", "--arch=x86_64")


@pytest.mark.parametrize(
    "path",
    [
        "delivery/NOTES.txt",
        "delivery/installer/mine.sh",
        "delivery/payload/lib/mine.so",
        "delivery/payload/lib/libdemo.so",
        "delivery/install.sh",
        "delivery/package.info",
        "dist/SHA256SUMS",
        "dist/cann-demo_3.4.5_amd64.deb",
        f"{STEM}.run",
        f"{STEM}.tar.gz",
        f"{STEM}.cdx.json",
        f"{STEM}.oci/Dockerfile",
        f"{STEM}.oci/blobs/mine",
    ],
)
def test_a_file_that_is_not_as_we_made_it_is_named_and_kept(tmp_path, path):
    released(tmp_path, "demo", *OPTIONS)
    with (tmp_path / "out" / path).open("a" if path.endswith(".info") else "w") as file:
        file.write("mine")
    before = snapshot(tmp_path / "out")

    result = release(tmp_path, "demo", *OPTIONS, contents={"lib/libdemo.so": "newer"})

    assert f"out/{path}: error[foreign-output]" in result.stderr
    assert snapshot(tmp_path / "out") == before


@pytest.mark.parametrize("path", ["delivery", "delivery/payload/lib", "dist", f"{STEM}.run"])
def test_nothing_is_replaced_through_a_link(tmp_path, path):
    released(tmp_path, "demo", *OPTIONS)
    link = tmp_path / "out" / path
    link.symlink_to(link.rename(tmp_path / "out/moved"))
    before = snapshot(tmp_path / "out")

    result = release(tmp_path, "demo", *OPTIONS, contents={"lib/libdemo.so": "newer"})

    assert "error[foreign-output]" in result.stderr
    assert snapshot(tmp_path / "out") == before


def test_the_next_package_removes_the_drafts_of_a_killed_one(tmp_path):
    out = released(tmp_path, "demo").parent
    (out / ".draft-of_paper").mkdir()
    (out / ".draft-of_paper/chapter.tex").touch()
    before = listing(out)
    os.truncate(tmp_path / "in/lib/libdemo.so", 2**25)
    command = [sys.executable, "-m", "hccl_build", "package", "product.xml", "--staged=in"]
    with subprocess.Popen([*command, "--output=out"], cwd=tmp_path) as process:
        while process.poll() is None and not list(out.glob("dist/.draft-*")):
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert listing(out) != before

    released(tmp_path, "demo")

    assert listing(out).keys() == before.keys()


def test_only_what_is_out_of_date_is_written_again(tmp_path, monkeypatch):
    def rewritten(**changes):
        paths = [tmp_path / "out/delivery/entries.tsv", one(tmp_path, "out/dist/*.run")]
        for path in paths:
            os.utime(path, (0, 0))
        released(tmp_path, "demo", **changes)
        return [path.stat().st_mtime > 0 for path in paths]

    dist = released(tmp_path, "demo")
    assert rewritten() == [False, False]

    (tmp_path / "out/delivery/payload/lib/libdemo.so").unlink()
    assert rewritten() == [True, False]
    os.truncate(one(dist, "*.run"), one(dist, "*.run").stat().st_size - 1)
    assert rewritten() == [False, True]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    assert rewritten() == [False, True]
    assert rewritten(contents={"lib/libdemo.so": "DEMO"}) == [True, True]


def test_no_package_holds_its_own_output_folder(tmp_path):
    tree = {"body": files('value="tree"'), "contents": {"tree/a": ""}}

    result = release(tmp_path, "demo", "--output=in/tree/out", **tree)

    assert (result.exit_code, "error[unsafe-path]" in result.stderr) == (1, True)


def test_products_in_one_folder_share_its_checksums(tmp_path):
    for name in ("one", "two"):
        dist = released(tmp_path, name)

    assert tool("env", "-C", dist, "sha256sum", "--check", "SHA256SUMS").count(".run: OK") == 2
