"""What earlier releases stored still works. `stored/<version>/` holds what each one made.

Never make those samples again. A release that changes a format adds a folder of its own.
`packages.tar.xz` has a manifest, its package in every format, and a root with that installed.
"""

import json
import shutil

import pytest

from support import CHECKOUT, hccl_build
from support.installing import listing, package
from support.manifests import invoke, stage, write
from support.releases import Dpkg, Rpm, one, tool

IN_ROOT = ("--install-path=/opt/ascend", "--install-for-all")
EVERY_FORMAT = "--format=tree,run,tar,oci,deb,rpm"


@pytest.fixture(params=sorted(CHECKOUT.glob("tests/stored/*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    shutil.copytree(request.param / "project", tmp_path / "project")
    tool("tar", "-xpf", request.param / "packages.tar.xz", "-C", tmp_path)
    return tmp_path


def install(stored, installer, action):
    return tool("sh", installer, action, f"--docker-root={stored}/root", *IN_ROOT)


def test_a_project_builds_verifies_and_packages(stored):
    result = hccl_build("all", "--project=project", cwd=stored)

    assert result.returncode == 0, result.stderr
    assert (stored / "build/cpu/delivery/payload/example/example_add_float32_910B1.o").is_file()


def test_its_tiling_and_case_files_are_read(stored):
    block = invoke(
        "tiling", "encode", "project/values.toml", "--project=project", "--hex", cwd=stored
    )
    cases = hccl_build("verify", "--cases=project/cases.toml", cwd=stored)

    assert block.stdout.strip() == "07000000" + "0100" + "0200"
    assert (cases.returncode, "1 case, 0 failures" in cases.stdout) == (0, True), cases.stderr


def test_a_prefix_is_verified_upgraded_and_removed_by_todays_installer(stored):
    staged = write(stage(stored / "in", ["kept"]) / "changed", "new").parent
    today = package(stored / "Demo.xml", staged, stored / "today", "--arch=x86_64")
    root = stored / "root/opt/ascend/cann"
    former = json.loads((root / "share/info/demo/provenance.json").read_text())

    assert "as it was installed" in install(stored, today, "--verify")
    install(stored, today, "--upgrade")

    assert (root / "lib64/changed").read_text() == "new"
    provenance = json.loads((root / "share/info/demo/provenance.json").read_text())
    assert provenance.keys() >= former.keys()
    assert all(provenance[key] == former[key] for key in ("format", "manifests"))
    install(stored, today, "--verify")
    install(stored, today, "--uninstall")
    assert listing(stored / "root") == {}


def test_a_run_file_replaces_todays_install_and_todays_removes_it(stored):
    today = package(
        stored / "Demo.xml", stage(stored / "in", ["kept", "changed"]), stored / "today"
    )
    root = stored / "root/opt/ascend/cann"
    for installer in (today, one(stored, "output/dist/*.run")):
        install(stored, installer, "--upgrade")

    assert (root / "lib/changed").read_text() == "old\n"
    install(stored, today, "--uninstall")
    assert listing(stored / "root") == {}


@pytest.mark.parametrize("kind", [Dpkg, Rpm])
def test_a_package_manager_upgrades_to_todays_package(stored, kind):
    manager, pattern = kind(stage(stored / "system", [])), f"dist/*.{kind.suffix}"
    staged, options = stage(stored / "in", ["kept", "changed"]), [EVERY_FORMAT, "--arch=x86_64"]
    package(stored / "Demo.xml", staged, stored / "today", *options, "--package-version=2")

    for output in ("output", "today"):
        manager.install(*sorted((stored / output).glob(pattern), reverse=True))

    root = manager.root / "usr/local/Ascend/cann"
    assert (root / "lib64/changed").read_text() == "changed"
    assert "PYTHONPATH" in (root / "set_env.sh").read_text()


def test_an_output_folder_is_installed_from_and_written_again(stored):
    options = ["--verify", f"--docker-root={stored}/root", *IN_ROOT]
    assert hccl_build("install", "--output=output", *options, cwd=stored).returncode == 0

    staged = stage(stored / "in", ["kept", "changed"])
    package(stored / "Demo.xml", staged, stored / "output", EVERY_FORMAT, "--arch=x86_64")

    assert (stored / "output/delivery/payload/lib/changed").read_text() == "changed"
