"""What an install may take away: from CANN's own install, an older version, or another product."""

import pytest

from support.installing import AT_P, file_names, listing, make_package, public_folder, snapshot
from support.manifests import files
from support.releases import one, released

BODY = files(
    'value="demo.so" install_path="lib"',
    'value="vendor.so" install_path="lib" optional="true"',
    'value="plugin*.so" install_path="lib" optional="true"',
    'value="ops" entity="true" optional="true"',
)
WHOLE = dict.fromkeys(["demo.so", "vendor.so", "plugin1.so", "ops/a.py"], "new")
CANNS_INSTALL = """
mkdir -p p/cann; cd p/cann; mkdir -p lib ops var share/info/demo/script
for file in lib/demo.so lib/vendor.so ops/a.py; do echo vendor >$file; done
row() { echo "NA,$1,$2,$2,FALSE,550,NA,all,NA,all,N,FALSE,NA,Demo,NA,all"; }
{
    echo header; row copy lib/demo.so; row copy lib/vendor.so; row copy_entity ops
    row copy_entity share/info/demo/script
} >share/info/demo/script/filelist.csv
echo Demo_Install_Type=full >share/info/demo/ascend_install.info
echo 'Demo|demo' >var/ascend_package_db.info
echo edited >lib/demo.so; echo mine >ops/mine.py
"""


@pytest.fixture(scope="module")
def packages():
    """By name: the whole of Demo, Demo without one part, and a product with its own set_env.sh."""
    with public_folder() as top:
        found = {"whole": make_package(top / "whole", "Demo", BODY, WHOLE)}
        for part in ("vendor.so", "plugin1.so", "ops/a.py"):
            rest = {path: text for path, text in WHOLE.items() if path != part}
            found[part] = make_package(top / part, "Demo", BODY, rest)
        own = files('value="set_env.sh" install_mod="440"')
        yield found | {"own": make_package(top / "own", "Own", own, {"set_env.sh": "its own"})}


def test_taking_over_keeps_edits_aside_and_added_files_in_place(packages, user):
    user.does(CANNS_INSTALL)

    result = user.run(packages["whole"], "--upgrade", "--quiet", AT_P)

    root = user.home / "p/cann"
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)
    assert "took over CANN's own install of demo" in result.stderr
    assert (root / "saved.1/lib/demo.so").read_text() == "edited\n"
    assert (root / "saved.1/ops/a.py").read_text() == "vendor\n"
    assert (root / "ops/mine.py").read_text() == "mine\n"
    assert (root / "ops/a.py").read_text() == "new"


def test_a_product_is_taken_over_in_a_folder_of_another_name(user, folder):
    settings = "<func_name>npu-demo</func_name><share_info_name>demo</share_info_name>"
    package = one(released(folder / "x", "demo", settings=settings), "*.run")
    user.does(CANNS_INSTALL)

    assert "took over CANN's own install of npu-demo" in user.run(package, "--run", AT_P).stderr


def test_taking_over_is_refused_if_a_library_would_go(packages, user):
    user.does(CANNS_INSTALL)
    before = snapshot(user.home)

    result = user.run(packages["vendor.so"], "--upgrade", AT_P)

    assert (result.returncode, snapshot(user.home)) == (1, before)
    assert "\n  lib/vendor.so\n" in result.stderr


@pytest.mark.parametrize(
    ("part", "path", "action"),
    [
        ("vendor.so", "lib/vendor.so", "--upgrade"),
        ("plugin1.so", "lib/plugin1.so", "--full"),
        ("ops/a.py", "ops/a.py", "--run"),
    ],
)
def test_a_file_that_was_merely_left_out_goes_only_on_request(packages, user, part, path, action):
    user.must(packages["whole"], "--full", AT_P)
    whole = file_names(user.home / "p")

    refused = user.run(packages[part], action, AT_P)
    assert (refused.returncode, file_names(user.home / "p")) == (1, whole)
    assert f"\n  {path}\n" in refused.stderr

    user.must(packages[part], action, "--allow-missing", AT_P)
    assert file_names(user.home / "p") == whole - {path}


@pytest.mark.parametrize("order", [("own", "whole"), ("whole", "own")])
def test_a_products_own_set_env_wins_for_as_long_as_it_is_installed(packages, user, order):
    set_env = user.home / "p/cann/set_env.sh"
    for name in order:
        user.must(packages[name], "--run", AT_P)
    user.must(packages["whole"], "--upgrade", AT_P)

    assert set_env.read_text() == "its own"
    for name in order:
        user.must(packages[name], "--verify", AT_P)

    user.must(user.home / "p/cann/share/info/own/script/uninstall.sh")
    assert f"ASCEND_HOME_PATH='{set_env.parent}'" in set_env.read_text()
    user.must(packages["whole"], "--verify", AT_P)
    user.must(packages["whole"], "--uninstall", AT_P)
    assert listing(user.home) == {}


def test_an_edit_of_the_install_info_is_kept_too(demo, user):
    user.must(demo, "--run", AT_P)
    user.does("echo mine >>p/cann/share/info/demo/ascend_install.info")

    user.run(demo, "--uninstall", AT_P)

    saved = user.home / "p/cann/saved.1/share/info/demo/ascend_install.info"
    assert saved.read_text().endswith("mine\n")
