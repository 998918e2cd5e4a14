"""Several packages in one prefix, CANN's own among them."""

import csv
import os
import posixpath
import shutil

import pytest

from support import CHECKOUT, program, shared
from support.installing import (
    AT_P,
    busybox_path,
    file_names,
    installed,
    listing,
    make_package,
    package,
    public_folder,
    snapshot,
)
from support.manifests import (
    block,
    configured,
    directories,
    files,
    product,
    stage,
    stage_commlib,
    write,
)

DATABASE = "p/cann/var/ascend_package_db.info"
UNINSTALL_ALL = "p/cann/cann_uninstall.sh"


@pytest.fixture(scope="module")
def products():
    """Installers by name. Each has a file of its own and the block Base, which is newer in c."""
    base = directories('value="lib" install_softlink="lib64"')
    base += files('value="base" install_path="lib"')
    with public_folder() as top:
        found = {}
        for name in "abc":
            write(top / name / "Base.xml", block(base, "Base"))
            own = files(f'value="{name}" install_path="lib"')
            write(top / name / f"{name.upper()}.xml", block(own, name.upper()))
            references = f'<block name="Base"/><block name="{name.upper()}"/>'
            manifest = write(top / name / "product.xml", product(references, name))
            staged = stage(top / name / "staged", [name])
            write(staged / "base", "newer" if name == "c" else "base")
            found[name] = package(manifest, staged, top / name / "out")
        yield found


@pytest.fixture(scope="module")
def hcomm():
    """The built-in device product, of made-up files."""
    with public_folder() as top:
        manifest, staged = CHECKOUT / "packaging/hcomm.xml", stage_commlib(top / "staged")
        yield package(manifest, staged, top / "out", "--arch=x86_64")


def install_as_cann_does(user, name, install_type="run"):
    """Lays out a real product from CANN's own file list, with every row, as its installer does."""
    root, file_list = user.home / "p/cann", shared(f"oracles/products/{name}/filelist.csv")
    with file_list.open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        path = row["relative_install_path"]
        if row["operation"] in ("mkdir", "copy_entity"):
            (root / path).mkdir(parents=True, exist_ok=True)
        else:
            write(root / path, "vendor").chmod(0o440)
        for link in set(row["softlink"].split(";")) - {"NA"}:
            (root / link).parent.mkdir(parents=True, exist_ok=True)
            (root / link).symlink_to(posixpath.relpath(path, posixpath.dirname(link) or "."))
    records = root / "share/info" / name
    shutil.copy(file_list, records / "script")
    write(records / "script/deep/helper.sh", "vendor")
    write(records / "ascend_install.info", f"{name.title()}_Install_Type={install_type}\n")
    blocks = sorted({row["block"] for row in rows})
    write(user.home / DATABASE, "".join(f"{block}|{name}\n" for block in blocks))
    write(
        user.home / UNINSTALL_ALL,
        f'#!/bin/sh\nuninstall_package "share/info/{name}/script"\nexit 0\n',
    )
    owner = user.home.stat()
    for path in user.home.rglob("*"):
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    for row in (row for row in rows if row["operation"] == "mkdir"):
        (root / row["relative_install_path"]).chmod(int(row["permission"], 8))


@pytest.mark.parametrize(("first", "last"), ["ab", "ba"])
def test_a_block_stays_until_its_last_owner_goes(products, user, first, last):
    for name in "ab":
        user.must(products[name], "--run", AT_P)
    assert (user.home / DATABASE).read_text() == "A|a\nB|b\nBase|a,b\na|a\nb|b\n"

    user.must(products[first], "--uninstall", AT_P)

    assert file_names(user.home / "p") == {"lib/base", f"lib/{last}", "lib64"}
    assert f"Base|{last}\n" in (user.home / DATABASE).read_text()
    user.must(products[last], "--verify", AT_P)
    user.must(products[last], "--uninstall", AT_P)
    assert listing(user.home) == {}


def test_one_script_uninstalls_all(products, user):
    for name in "ab":
        user.must(products[name], "--run", AT_P)
    assert listing(user.home)[UNINSTALL_ALL] == ("f", "500", "-")

    user.must(user.home / UNINSTALL_ALL)

    assert listing(user.home) == {}


def test_a_second_package_takes_no_access_away(products, user):
    user.must(products["a"], "--run", "--install-for-all", AT_P)
    before = listing(user.home)

    user.must(products["b"], "--run", AT_P)

    assert before.items() <= listing(user.home).items()


def test_a_shared_block_follows_the_later_package(products, user):
    user.must(products["a"], "--run", AT_P)

    result = user.run(products["c"], "--run", AT_P)

    assert result.stderr == "warning: lib/base is shared with a, whose version is replaced\n"
    assert (user.home / "p/cann/lib/base").read_text() == "newer"
    user.must(products["a"], "--verify", AT_P)


def test_each_change_of_a_shared_files_version_is_told(products, user):
    user.must(products["a"], "--run", AT_P)
    user.run(products["c"], "--run", AT_P)

    back = user.run(products["a"], "--upgrade", AT_P)
    gone = user.run(products["a"], "--uninstall", AT_P)

    assert "lib/base is shared with c, whose version is replaced" in back.stderr
    assert "lib/base stays for c, whose --upgrade restores" in gone.stderr
    user.run(products["c"], "--upgrade", AT_P)
    user.must(products["c"], "--verify", AT_P)


def test_another_packages_file_is_not_overwritten(products, user, folder):
    rival = make_package(folder, "Rival", files('value="a" install_path="lib"'), {"a": "rival"})
    user.must(products["a"], "--run", AT_P)
    before = snapshot(user.home)

    result = user.run(rival, "--run", AT_P)

    assert (result.returncode, snapshot(user.home)) == (1, before)
    assert "lib/a belongs to a" in result.stderr


def test_two_packages_of_one_name_exclude_each_other(demo, user, folder):
    manifest = write(folder / "p.xml", configured("<share_info_name>twin</share_info_name>"))
    twin = package(manifest, stage(folder / "staged", []), folder / "out")
    user.must(demo, "--run", AT_P)
    before = snapshot(user.home)

    for action in ("--run", "--upgrade"):
        result = user.run(twin, action, AT_P)
        assert (result.returncode, snapshot(user.home)) == (1, before)
        assert "share/info/demo/script/uninstall.sh first" in result.stderr


def test_a_block_stays_for_an_owner_that_only_the_database_names(products, user):
    user.must(products["a"], "--run", AT_P)
    user.does(f"sed -i 's/^Base|a$/Base|a,far/' {DATABASE}")

    user.must(products["a"], "--uninstall", AT_P)

    assert file_names(user.home / "p") == {"lib/base", "lib64"}
    assert (user.home / DATABASE).read_text() == "Base|far\n"


@pytest.mark.parametrize("name", ["demo", "demo-cpu"])
def test_a_cpu_package_never_replaces_a_device_one(user, folder, name):
    def packaged(name, kind, content):
        write(folder / kind / "Kernels.xml", block(files('value="k.o"'), "Kernels"))
        manifest = write(folder / kind / "p.xml", product('<block name="Kernels"/>', name))
        return package(
            manifest, write(folder / kind / "s/k.o", content).parent, folder / kind / "o"
        )

    user.must(packaged("demo", "device", "device code"), "--run", AT_P)
    before = snapshot(user.home)
    with open(program("dash"), "rb") as host_code:  # noqa: PTH123
        cpu = packaged(name, "cpu", host_code.read())

    for action in ("--run", "--upgrade"):
        result = user.run(cpu, action, AT_P)
        assert (result.returncode, snapshot(user.home)) == (1, before)
        assert "demo-cpu" in result.stderr or "CPU and device" in result.stderr


@pytest.mark.parametrize("tools", ["gnu", "busybox"])
def test_canns_install_of_the_same_product_is_upgraded(hcomm, user, folder, tools):
    path = busybox_path(folder / "bin") if tools == "busybox" else None
    user.must(hcomm, "--devel", "--install-path=fresh")
    install_as_cann_does(user, "hcomm", "devel")
    before = snapshot(user.home / "p/cann")

    result = user.run("sh", hcomm, "--upgrade", AT_P, path=path)

    assert result.stderr.startswith("warning: took over CANN's own install of hcomm;")
    saved = (user.home / "p/cann/saved.1").rename(folder / "saved")
    assert {path: entry for path, entry in before.items() if entry[0] == "f"} == {
        path: entry for path, entry in snapshot(saved).items() if entry[0] == "f"
    }
    ours, fresh = (listing(user.home / name / "cann") for name in ("p", "fresh"))
    assert ours.keys() == fresh.keys()
    assert installed(user.home / "p") == installed(user.home / "fresh")
    assert not any(entry[3] == b"vendor" for entry in snapshot(user.home / "p").values())
    user.must(hcomm, "--verify", AT_P)


def test_a_package_made_from_canns_install_takes_nothing_away_from_it(user, folder):
    """Its hcomm is of a later revision than our manifest."""
    install_as_cann_does(user, "hcomm", "full")
    root = user.home / "p/cann"
    (root / "share/info/hcomm/version.info").chmod(0o640)
    write(root / "share/info/hcomm/version.info", "Version=9.2.0\n")
    before = installed(user.home / "p")

    result = user.run(package(CHECKOUT / "packaging/hcomm.xml", root, folder), "--upgrade", AT_P)

    assert result.returncode == 0, result.stderr
    after = installed(user.home / "p")
    assert {path: after.get(path, "gone")[::2] for path in before} == {
        path: entry[::2] for path, entry in before.items()
    }


def test_canns_list_cannot_lead_out_of_the_prefix(hcomm, user):
    install_as_cann_does(user, "hcomm")
    user.does("mkdir outside; touch mine p/mine outside/mine; ln -s ~/outside p/cann/link")
    file_list = user.home / "p/cann/share/info/hcomm/script/filelist.csv"
    file_list.chmod(0o640)
    with file_list.open("r+") as file:
        last = file.readlines()[-1]
        for path in ("../mine", "../../mine", f"{user.home}/mine", "link/mine", ".."):
            file.write(last.replace("share/info/hcomm/RECORD", path))

    assert user.run(hcomm, "--uninstall", AT_P).returncode == 0

    shutil.rmtree(user.home / "p/cann/saved.1")
    left = {"mine", "outside", "outside/mine", "p", "p/mine", "p/cann", "p/cann/link"}
    assert listing(user.home).keys() == left


def test_it_comes_and_goes_beside_canns_hccl(hcomm, user):
    install_as_cann_does(user, "hccl")
    before = snapshot(user.home)

    user.must(hcomm, "--full", AT_P)

    assert "EngineeringCommon|hccl,hcomm\n" in (user.home / DATABASE).read_text()
    assert (user.home / UNINSTALL_ALL).read_text().splitlines()[1:] == [
        'uninstall_package "share/info/hccl/script"',
        'uninstall_package "share/info/hcomm/script"',
        "exit 0",
    ]
    assert (user.home / "p/cann/lib64/libhcomm.so").is_file()
    user.must(hcomm, "--verify", AT_P)
    user.must(hcomm, "--uninstall", AT_P)
    assert snapshot(user.home) == before


def test_the_last_owner_removes_the_links_that_cann_left_for_it(hcomm, user):
    user.must(hcomm, "--run", AT_P)
    user.does("cd p/cann; mkdir x86_64-linux/bin; ln -s x86_64-linux/bin bin")

    user.must(hcomm, "--uninstall", AT_P)

    assert listing(user.home) == {}


def test_a_package_managers_install_is_left_to_it(demo, user):
    user.does(f"mkdir p; cp -R {demo.parent}/payload p/cann")
    before = snapshot(user.home)

    result = user.run(demo, "--upgrade", AT_P)

    assert (result.returncode, snapshot(user.home)) == (1, before)
    assert "a package manager" in result.stderr
