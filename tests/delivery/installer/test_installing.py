"""What each action leaves in a prefix."""

import hashlib
import platform
from xml.sax.saxutils import quoteattr

import pytest

from support import program, skip_outside_ci
from support.installing import (
    AS_ROOT,
    AT_P,
    STRANGER,
    busybox_path,
    file_names,
    installed,
    listing,
    make_package,
    oracle_tree,
    snapshot,
)
from support.manifests import directories, files


@pytest.mark.parametrize(
    ("form", "options", "oracle"),
    [
        ("tree", ["--run"], "run"),
        ("tree", ["--devel"], "devel"),
        ("run", ["--full"], "devel"),
        ("tree", ["--docker", "--docker-root=."], "run"),
        ("run", ["--devel", "--install-for-all"], "devel.for-all"),
    ],
)
def test_the_spec_installs_as_the_incumbent_installs_it(commlib, user, form, options, oracle):
    user.must(commlib[form], *options, AT_P)

    assert installed(user.home / "p") == oracle_tree(oracle)
    for path in file_names(user.home / "p"):
        file = user.home / "p/cann" / path
        assert file.read_text() == file.resolve().name


@pytest.mark.parametrize(("shell", "form"), [("dash", "run"), ("bash", "run"), ("busybox", "tree")])
def test_install_reinstall_and_uninstall_under_each_shell(commlib, user, folder, form, shell):
    tools = busybox_path(folder / "bin") if shell == "busybox" else None
    command = ["sh" if tools else program(shell), commlib[form]]
    prefix = user.home / "深 度/it's $HOME *"

    for action in ("devel", "run"):
        user.must(*command, f"--{action}", f"--install-path={prefix}", path=tools, umask=0o077)
        assert installed(prefix) == oracle_tree(action)
    user.must(*command, "--verify", f"--install-path={prefix}", path=tools)
    user.must(*command, "--uninstall", f"--install-path={prefix}", path=tools)

    assert listing(user.home) == listing(user.tmp) == {}


def test_root_installs_for_all_and_owns_the_files(commlib, user):
    if not AS_ROOT:
        skip_outside_ci("needs root")
    user.must(commlib["run"], "--devel", AT_P, as_root=True)

    assert installed(user.home / "p") == oracle_tree("devel.for-all")
    assert {path.lstat().st_uid for path in user.home.rglob("*")} == {0}


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("--run", {"lib/run.so", "lib/alias.so", "lib64"}),
        ("--docker", {"lib/docker.so"}),
        ("--devel", {"include/demo/devel.h"}),
        (
            "--full",
            {"lib/run.so", "lib/alias.so", "lib64", "lib/docker.so", "include/demo/devel.h"},
        ),
    ],
)
def test_each_action_selects_its_own_entries(demo, user, action, expected):
    user.must(demo, action, "--docker-root=.", "--install-path=/p")

    assert file_names(user.home / "p") == {"lib/both.so", *expected}
    assert installed(user.home / "p")["lib"] == ("d", "550", "-")


@pytest.mark.parametrize(("options", "mode"), [([], "750"), (["--install-for-all"], "755")])
def test_the_default_prefix_is_in_the_home_folder(demo, user, options, mode):
    assert user.must(demo, "--run", "--quiet", *options) == ""

    tree = listing(user.home)
    assert tree["Ascend"] == tree["Ascend/cann"] == ("d", mode, "-")


def test_a_tilde_in_the_install_path_is_the_home_folder(demo, user):
    user.must(demo, "--run", "--install-path=~/here")

    assert [path.name for path in user.home.iterdir()] == ["here"]


@pytest.mark.parametrize("shell", ["dash", "busybox"])
def test_names_stay_text(user, folder, shell):
    names = [
        "-rf",
        "a b",
        "`touch x`",
        "$HOME",
        "it's",
        'say "x"',
        "[a]?",
        "中文",
        "a;b",
        "list=old",
        "origin=other",
    ]
    leaves = [f"value={quoteattr(name)}" for name in names]
    folders = [f"value={quoteattr(name + '.d')}" for name in names]
    inside = ["tree/a\\nb", "tree/a,b", "tree/ c "]
    waiver = "<!-- hccl-build: allow space-in-name: our installer copes -->"
    body = waiver + files(*leaves, 'value="tree" entity="true"') + waiver + directories(*folders)
    run_file = make_package(folder, "Odd", body, {name: name for name in names + inside})
    tools = busybox_path(folder / "bin") if shell == "busybox" else None

    for action in ("--run", "--upgrade", "--verify"):
        user.must("sh", run_file, action, AT_P, path=tools)
    assert set(installed(user.home / "p")) == {*names, *(f"{n}.d" for n in names), "tree", *inside}
    user.must("sh", run_file, "--uninstall", AT_P, path=tools)
    assert listing(user.home) == {}


def test_a_home_with_a_space_and_an_accent_holds_the_default_prefix(demo, user):
    user.must(demo, "--run", env={"HOME": user.home / "Zoë B"})

    assert "lib/run.so" in file_names(user.home / "Zoë B/Ascend")


def test_the_records_name_the_install_and_each_files_digest(demo, user):
    user.must(demo, "--docker", "--docker-root=.", "--install-path=/opt/x")

    records = user.home / "opt/x/cann/share/info/demo"
    info = dict(line.split("=") for line in (records / "ascend_install.info").read_text().split())
    names = [info.pop("Demo_UserName"), info.pop("Demo_UserGroup")]
    assert info == {
        "Demo_Install_Type": "docker",
        "Demo_Chip_Type": "all",
        "Demo_Feature_Type": "all",
        "Demo_Install_Path_Param": "/opt/x",
        "Demo_Arch_Linux_Path": f"{platform.machine()}-linux",
        "Demo_Hetero_Arch_Flag": "n",
    }
    assert not AS_ROOT or names == [str(STRANGER)] * 2
    digest = hashlib.sha256(b"docker.so").hexdigest()
    assert f"lib/docker.so\tf\t640\t{digest}\tDemo\n" in (records / "installed.tsv").read_text()


@pytest.mark.parametrize(
    ("shell", "options"), [("busybox", ["--run"]), ("dash", ["--devel", "--install-for-all"])]
)
def test_an_upgrade_or_downgrade_equals_a_fresh_install(versions, user, folder, shell, options):
    tools = busybox_path(folder / "bin") if shell == "busybox" else None
    fresh = []
    for version in versions:
        user.must(version, *options, AT_P)
        fresh.append(snapshot(user.home))
        user.must(version, "--uninstall", AT_P)
    user.must(versions[0], *options, AT_P)

    for index in (1, 0):
        user.must("sh", versions[index], "--upgrade", AT_P, path=tools)
        assert snapshot(user.home) == fresh[index]


def test_an_upgrade_replaces_adds_and_drops(versions, user):
    user.must(versions[0], "--run", AT_P)

    user.must(versions[1], "--upgrade", AT_P)

    folder, file = ("d", "550", "-"), ("f", "550", "-")
    assert installed(user.home / "p") == {
        "lib": folder,
        "lib/same": file,
        "lib/changed": ("f", "440", "-"),
        "added": ("d", "755", "-"),
        "added/file": file,
        "was-file": ("d", "755", "-"),
        "was-file/same": file,
        "was-link": ("d", "755", "-"),
        "was-link/same": file,
        "was-folder": ("l", "-", "lib"),
    }
    assert (user.home / "p/cann/lib/changed").read_text() == "2"


def test_an_upgrade_can_open_an_install_to_all(demo, user):
    user.must(demo, "--run", AT_P)

    user.must(demo, "--upgrade", "--install-for-all", AT_P)

    tree = listing(user.home)
    assert [tree[path][1] for path in ("p", "p/cann", "p/cann/lib", "p/cann/lib/run.so")] == [
        "755",
        "755",
        "555",
        "644",
    ]


def test_the_installed_scripts_verify_and_uninstall_wherever_the_prefix_has_moved(demo, user):
    user.must(demo, "--run", AT_P)
    user.does("mv p q")
    scripts = user.home / "q/cann/share/info/demo/script"

    assert "as it was installed" in user.must(scripts / "install.sh", "--verify")
    assert "only verifies and uninstalls" in user.run(scripts / "install.sh", "--run").stderr
    user.must(scripts / "uninstall.sh")
    assert list(listing(user.home)) == ["q"]  # Nothing shows that this is still the one it made.


def test_the_cann_folder_stands_for_its_prefix_and_may_be_a_link_inside_it(demo, user):
    user.does("mkdir -p p/cann-9.0; ln -s cann-9.0 p/cann")
    before = listing(user.home)

    user.must(demo, "--run", AT_P)
    assert (user.home / "p/cann-9.0/lib/run.so").is_file()
    user.must(demo, "--uninstall", "--install-path=p/cann")
    assert listing(user.home) == before


def test_a_dry_run_lists_the_changes_and_makes_none(versions, user):
    assert "add lib/changed\n" in user.must(versions[0], "--run", "--dry-run", AT_P)
    assert listing(user.home) == {}
    user.must(versions[0], "--run", AT_P)
    before = snapshot(user.home), (user.home / "p/cann").stat().st_mtime_ns

    upgrade = user.must(versions[1], "--upgrade", "--dry-run", AT_P).splitlines()
    uninstall = user.must(versions[0], "--uninstall", "--dry-run", AT_P).splitlines()

    assert {"add added/file", "replace lib/changed", "remove lib/dropped"} <= set(upgrade)
    assert {"remove lib", "remove lib/changed"} <= set(uninstall)
    assert (snapshot(user.home), (user.home / "p/cann").stat().st_mtime_ns) == before


@pytest.mark.parametrize("shell", ["dash", "bash", "busybox"])
def test_set_env_leads_to_the_prefix_once(commlib, user, shell):
    home = user.home / "it's `深` $x/cann"
    user.must(commlib["run"], "--run", f"--install-path={home.parent}")
    command = [program(shell), *(["sh"] if shell == "busybox" else [])]
    script = '. "$0"; LD_LIBRARY_PATH=/first:$LD_LIBRARY_PATH:/last; . "$0"; env'

    output = user.must(*command, "-euc", script, home / "set_env.sh")

    variables = dict(line.split("=", 1) for line in output.splitlines())
    lib = f"{home}/x86_64-linux/lib64"
    assert (
        variables.items()
        >= {
            "ASCEND_HOME_PATH": f"{home}",
            "ASCEND_OPP_PATH": f"{home}/opp",
            "LD_LIBRARY_PATH": f"{lib}:/first:/last",
            "PKG_CONFIG_PATH": f"{lib}/pkgconfig",
            "CMAKE_PREFIX_PATH": f"{home}:{lib}/cmake",
        }.items()
    )


def test_a_manifest_may_bring_its_own_set_env(user, folder):
    run_file = make_package(folder, "Own", files('value="set_env.sh"'), {"set_env.sh": "ours"})

    user.must(run_file, "--run", AT_P)

    assert (user.home / "p/cann/set_env.sh").read_text() == "ours"
