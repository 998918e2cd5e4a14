"""Each format, as the tools of its users read it."""

import gzip
import json
import os
import random
import sys
import tarfile
import tracemalloc
from itertools import pairwise
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hccl_build import __version__
from hccl_build.delivery.writers.components import native_version
from hccl_build.delivery.writers.gzip_stream import CHUNK_BYTES, gzipped
from support import CHECKOUT, program, shared
from support.installing import installed, listing, oracle_tree
from support.manifests import HOST, block, files, invoke, stage, stage_commlib, write
from support.releases import one, tool

EVERY_FORMAT = "--format=tree,run,tar,oci,deb,rpm"
PREFIX = "usr/local/Ascend"
EPOCH = 1_700_000_000


def packaged(manifest, staged, output, *options, env=None):
    program("rpmbuild")
    result = invoke("package", manifest, "--staged", staged, "--output", output, *options, env=env)
    assert result.exit_code == 0, result.stderr
    return output / "dist"


def unpacked(layout, bundle):
    tool("umoci", "unpack", "--rootless", "--image", layout, bundle)
    return bundle / "rootfs"


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The spec in every format."""
    folder = tmp_path_factory.mktemp("formats")
    options = [EVERY_FORMAT, "--arch=x86_64", "--package-version=9.2.0"]
    env = {"SOURCE_DATE_EPOCH": str(EPOCH)}
    return packaged(
        shared("spec/CommLib.xml"), stage_commlib(folder / "in"), folder, *options, env=env
    )


def for_all(kind):
    """The incumbent's tree of that install type, with the modes of an install by root."""
    modes = oracle_tree("devel.for-all")
    return {path: modes[path] for path in oracle_tree(kind)}


def test_the_names_follow_each_formats_custom(dist):
    assert {path.name for path in dist.iterdir()} == {
        "cann-commlib_9.2.0_linux-x86_64.run",
        "cann-commlib_9.2.0_linux-x86_64.tar.gz",
        "cann-commlib_9.2.0_linux-x86_64.oci",
        "cann-commlib_9.2.0_linux-x86_64.cdx.json",
        "SHA256SUMS",
        f"cann-set-env_{__version__}_amd64.deb",
        "cann-commlib_9.2.0_amd64.deb",
        "cann-commlib-dev_9.2.0_amd64.deb",
        "cann-commlib-9.2.0-1.x86_64.rpm",
        "cann-commlib-devel-9.2.0-1.x86_64.rpm",
    }


def test_the_checksums_cover_every_other_file(dist):
    report = tool("env", "-C", dist, "sha256sum", "--check", "SHA256SUMS")

    others = [path for path in dist.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    assert sorted(report.splitlines()) == sorted(f"{path.relative_to(dist)}: OK" for path in others)


def test_the_tarball_is_the_delivery_tree_in_one_folder(dist, tmp_path):
    tool("tar", "-xzf", one(dist, "*.tar.gz"), "-C", tmp_path)

    tree = one(tmp_path, "*")
    tool("diff", "-r", "--no-dereference", tree, dist.parent / "delivery")
    assert os.access(tree / "install.sh", os.X_OK)
    with tarfile.open(one(dist, "*.tar.gz")) as archive:
        assert {(each.mtime, each.uid, each.uname) for each in archive} == {(EPOCH, 0, "")}


def test_umoci_unpacks_the_incumbents_run_time_tree(dist, tmp_path):
    root = unpacked(one(dist, "*.oci"), tmp_path / "bundle")

    assert installed(root / PREFIX) == for_all("run")
    assert (root / PREFIX / "cann/x86_64-linux/lib64/libhccl_fwk.so").read_text() == "libhcomm.so"
    annotations = json.loads((tmp_path / "bundle/config.json").read_text())["annotations"]
    assert annotations["org.opencontainers.image.created"] == "2023-11-14T22:13:20Z"
    assert annotations["org.opencontainers.image.version"] == "9.2.0"


def test_the_image_holds_what_the_installers_docker_mode_installs(tmp_path):
    kinds = ["run", "devel", "docker"]
    leaves = [f'value="{kind}" install_type="{kind}" install_path="{kind}.d"' for kind in kinds]
    manifest = write(tmp_path / "b.xml", block(files(*leaves)))
    dist = packaged(manifest, stage(tmp_path / "in", kinds), tmp_path, "--format=run,oci")
    options = [f"--docker-root={stage(tmp_path / 'root', [])}", f"--install-path=/{PREFIX}"]

    tool("sh", one(dist, "*.run"), "--docker", "--install-for-all", *options)

    image = installed(unpacked(one(dist, "*.oci"), tmp_path / "bundle") / PREFIX)
    assert image == installed(tmp_path / "root" / PREFIX)
    assert set(image) == {"docker.d", "docker.d/docker"}
    assert f"COPY --from=package /{PREFIX}/cann " in one(dist, "*.oci/Dockerfile").read_text()


def test_the_two_packages_give_the_incumbents_run_and_devel_trees(dist, manager):
    runtime = one(dist, f"cann-commlib[-_]9*.{manager.suffix}")
    development = one(dist, f"*-dev*.{manager.suffix}")
    prefix = manager.root / PREFIX

    def expected(kind):
        """rpm gets one mode for all folders, or else products could not share them."""
        changed = {("d", "555", "-"): ("d", "755", "-")} if manager.suffix == "rpm" else {}
        return {path: changed.get(entry, entry) for path, entry in for_all(kind).items()}

    manager.install(runtime)
    assert installed(prefix) == expected("run")
    manager.install(development)
    assert installed(prefix) == expected("devel")
    assert manager.faults() == ""
    assert (prefix / "cann/share/info/commlib/provenance.json").is_file()
    with pytest.raises(AssertionError, match="dependenc"):
        manager.remove(runtime)
    manager.remove(development, runtime)
    assert not prefix.exists()


def test_an_upgrade_drops_old_files_and_keeps_an_edited_configurable_one(manager, tmp_path):
    settings, pattern = manager.root / PREFIX / "cann/etc/a.ini", f"*.{manager.suffix}"

    def install(version, name):
        leaves = [f'value="{name}"', 'value="a.ini" install_path="etc" configurable="true"']
        manifest = write(tmp_path / "b.xml", block(files(*leaves)))
        staged = write(stage(tmp_path / name, [name]) / "a.ini", version).parent
        options = [f"--format={manager.suffix}", f"--package-version={version}"]
        manager.install(*packaged(manifest, staged, tmp_path / version, *options).glob(pattern))

    install("1.0.0-rc.1", "old")
    settings.chmod(0o644)
    settings.write_text("mine")
    install("1.0.0", "new")

    assert {"old", "new"} & set(installed(manager.root / PREFIX)) == {"new"}
    assert settings.read_text() == "mine"


def test_names_stay_text(manager, tmp_path):
    names = ["%{name}", "%(touch x)", "a b", "$(FILE)", "it's", '"q"', "[a]?", "中文", "n" * 200]
    leaves = [f"value={quoteattr(name)} install_softlink={quoteattr(name + '~')}" for name in names]
    waiver = "<!-- hccl-build: allow space-in-name: these formats cope -->"
    manifest = write(tmp_path / "b.xml", block(waiver + files(*leaves), name="My_Lib"))
    scratch = stage(tmp_path / "temporary %{目录}", [])
    command = [sys.executable, "-m", "hccl_build", "package", manifest, "--output", tmp_path]
    command += [f"--format={manager.suffix}", "--staged", stage(tmp_path / "in", names)]
    tool("env", f"TMPDIR={scratch}", *command)

    manager.install(one(tmp_path / "dist", f"cann-my-lib*.{manager.suffix}"))

    assert [(manager.root / PREFIX / f"cann/{name}~").read_text() for name in names] == names


def test_versions_keep_their_order_for_dpkg_and_rpm():
    history = ["8.1.RC1", "8.1.0", "8.5.0.alpha002", "8.5.0-beta.1", "8.5.0", "8.5.0_2", "10.0"]
    versions = [native_version(version.lower()) for version in history]

    for older, newer in pairwise(versions):
        tool("dpkg", "--compare-versions", older, "lt", newer)
        assert tool("rpm", "--eval", f'%{{lua:print(rpm.vercmp("{older}", "{newer}"))}}') == "-1\n"


@pytest.mark.parametrize(
    ("options", "env", "status", "message"),
    [
        (["--format=tree,rpm"], {"PATH": ""}, 1, "error[missing-program]"),
        (["--format=deb", "--package-version=v1"], {}, 1, "error[bad-version]"),
        ([], {"SOURCE_DATE_EPOCH": "yesterday"}, 2, 'SOURCE_DATE_EPOCH is "yesterday"'),
        ([], {"SOURCE_DATE_EPOCH": "1700000000000"}, 2, "seconds since 1970"),
    ],
)
def test_what_cannot_be_written_is_refused_before_the_build(
    options, env, status, message, tmp_path
):
    result = invoke("package", *options, cwd=tmp_path, env=env)

    assert (result.exit_code, listing(tmp_path)) == (status, {})
    assert message in result.stderr


def test_a_failure_of_rpmbuild_is_explained_and_writes_nothing(tmp_path):
    program("rpmbuild")
    spec = (CHECKOUT / "templates/package/rpm.spec.j2").read_text()
    write(tmp_path / "templates/package/rpm.spec.j2", spec.replace("License:", "Licence:"))
    write(tmp_path / "b.xml", block(""))

    result = invoke("package", "b.xml", "--project=.", EVERY_FORMAT, "--output=out", cwd=tmp_path)

    assert "error[rpmbuild-failed]" in result.stderr
    assert "Licence" in result.stderr
    assert set(listing(tmp_path / "out")) == {"dist"}


def test_an_image_replaces_its_former_self_and_no_other_folder(tmp_path):
    manifest = write(tmp_path / "b.xml", block(files('value="a"')))
    for content in ("first", "second"):
        staged = write(tmp_path / "in/a", content).parent
        layout = one(packaged(manifest, staged, tmp_path, "--format=oci"), "*.oci")
    assert len(list(layout.glob("blobs/sha256/*"))) == 3

    (layout / "index.json").write_text('{"manifests": []}')
    result = invoke("package", manifest, "--staged", staged, "--output", tmp_path, "--format=oci")

    assert "error[foreign-output]" in result.stderr


@pytest.mark.parametrize("epoch", ["", "0", str(EPOCH)])
def test_two_builds_that_share_only_their_inputs_are_identical(epoch, tmp_path):
    content = random.Random(0).randbytes(1000) * 1000
    leaves = files('value="a" install_softlink="l"', 'value="tree" install_type="devel"')
    for jobs, name, umask, zone in [(1, "one", "022", "UTC"), (3, "二", "077", "CST-8")]:
        folder = stage(tmp_path / name, ["in/tree/x", "in/tree/y"][:: 1 if jobs == 1 else -1])
        os.utime(write(folder / "in/a", content), (jobs, jobs))
        write(folder / "b.xml", block(leaves))
        write(folder / ".rpmmacros", f"%vendor {name}\n")
        env = [f"SOURCE_DATE_EPOCH={epoch}", f"TZ={zone}", f"HOME={folder}", f"TMPDIR={folder}"]
        script = f'cd && umask {umask} && "$0" -m hccl_build package b.xml --staged=in "$@"'
        tool("env", *env, "sh", "-c", script, sys.executable, EVERY_FORMAT, f"-j{jobs}")

    tool("diff", "-r", "--no-dereference", tmp_path / "one/build", tmp_path / "二/build")
    assert len(list(tmp_path.glob("one/build/cpu/dist/*"))) == 10
    rpm = one(tmp_path, f"one/build/cpu/dist/*devel*.{HOST}.rpm")
    assert tool("rpm", "-qp", "--qf=%{BUILDTIME}", rpm) == (epoch or "315532800")


def test_the_payload_is_streamed(tmp_path):
    size = 64 * 2**20
    manifest = write(tmp_path / "b.xml", block(files('value="big"')))
    packaged(manifest, stage(tmp_path / "in", ["big"]), tmp_path)  # Imports are not counted.
    os.truncate(tmp_path / "in/big", size)

    tracemalloc.start()
    dist = packaged(manifest, tmp_path / "in", tmp_path, EVERY_FORMAT, "-j1")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < size / 3
    assert int(tool("rpm", "-qp", "--qf=%{SIZE}", one(dist, "*.rpm"))) > size


@settings(max_examples=20)
@given(
    sizes=st.lists(st.sampled_from([0, 1, CHUNK_BYTES - 1, CHUNK_BYTES, 300_000]), max_size=6),
    threads=st.integers(2, 4),
)
def test_any_stream_unzips_to_itself_whatever_the_threads(sizes, threads):
    text = random.Random(0).randbytes(10_000) * 30  # It repeats across the ends of chunks.
    pieces = [text[:size] for size in sizes]

    compressed = b"".join(gzipped(pieces, threads))

    assert gzip.decompress(compressed) == b"".join(pieces)
    assert compressed == b"".join(gzipped([b"".join(pieces)], 1))


def test_the_name_of_a_projects_installer_part_stays_text(tmp_path):
    write(tmp_path / "packaging/installer/it's (mine).sh", "echo mine\n")
    manifest = write(tmp_path / "b.xml", block(""))

    dist = packaged(manifest, stage(tmp_path / "in", []), tmp_path / "out", "--project", tmp_path)

    assert tool("sh", one(dist, "*.run"), "--version").split() == ["mine", __version__]
