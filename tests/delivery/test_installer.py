import shutil
from xml.sax.saxutils import quoteattr

import pytest

from support import program
from support.installing import AS_ROOT, busybox_path, installed, listing, oracle_tree, package
from support.manifests import block, directories, files, stage, write

AT_P = "--install-path=p"


def file_names(prefix):
    return {path for path, (kind, _, _) in installed(prefix).items() if kind != "d"}


def packaged(folder, name, body, staged):
    manifest = write(folder / f"{name}.xml", block(body, name=name))
    return package(manifest, stage(folder / "staged", staged), folder / name)


@pytest.mark.parametrize("form", ["tree", "run"])
@pytest.mark.parametrize(
    ("options", "oracle"),
    [
        (["--run"], "run"),
        (["--devel"], "devel"),
        (["--full"], "devel"),
        (["--docker", "--docker-root=."], "run"),
        (["--devel", "--install-for-all"], "devel.for-all"),
    ],
)
def test_the_spec_installs_as_the_incumbent_installs_it(commlib, user, form, options, oracle):
    user.must(commlib[form], *options, AT_P)

    assert installed(user.home / "p") == oracle_tree(oracle)
    for path in file_names(user.home / "p"):
        file = user.home / "p/cann" / path
        assert file.read_text() == file.resolve().name


@pytest.mark.parametrize("form", ["tree", "run"])
@pytest.mark.parametrize("shell", ["dash", "bash", "busybox"])
def test_install_reinstall_and_uninstall_under_each_shell(commlib, user, folder, form, shell):
    tools = busybox_path(folder / "bin") if shell == "busybox" else None
    command = [tools / "sh" if tools else program(shell), commlib[form]]
    prefix = user.home / "深 度/it's $HOME *"

    for action in ("devel", "run"):
        user.must(*command, f"--{action}", f"--install-path={prefix}", path=tools, umask=0o077)
        assert installed(prefix) == oracle_tree(action)
    user.must(*command, "--uninstall", f"--install-path={prefix}", path=tools)

    assert listing(user.home) == listing(user.tmp) == {}


@pytest.mark.skipif(not AS_ROOT, reason="only root can install as root")
def test_root_installs_for_all_and_owns_the_files(commlib, user):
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


@pytest.mark.parametrize("target", ["{home}/outside", "../outside", "../../../../../outside"])
def test_links_in_a_root_filesystem_do_not_lead_out_of_it(demo, user, target):
    user.does(f"mkdir rootfs outside; ln -s {target.format(home=user.home)} rootfs/opt")
    before = listing(user.home)
    options = ["--docker-root=rootfs", "--install-path=/opt/ascend"]

    user.must(demo, "--docker", *options)

    [found] = user.home.rglob("docker.so")
    assert found.is_relative_to(user.home / "rootfs")
    user.must(demo, "--uninstall", *options)
    assert listing(user.home) == before


@pytest.mark.parametrize(
    "obstacle",
    [
        "mkdir -p p/cann/lib; echo mine >p/cann/lib/run.so",
        "mkdir -p p/cann/lib64",
        "mkdir -p p/cann; echo mine >p/cann/lib",
        "mkdir -p p/cann/lib; ln -s ~/outside/new p/cann/lib/run.so",
        "mkdir -p p/cann; ln -s ~/outside p/cann/lib",
        "mkdir -p p/cann; ln -s ~/outside p/cann/share",
        "mkdir p; ln -s ~/outside p/cann",
        "ln -s p p",
    ],
)
def test_something_in_the_way_stops_the_install_before_any_change(demo, user, obstacle):
    user.does(f"mkdir outside; {obstacle}")
    before = listing(user.home)

    result = user.run(demo, "--run", AT_P)

    assert (result.returncode, result.stderr.count("help: ")) == (1, 1)
    assert listing(user.home) == before


def test_a_refused_reinstall_keeps_the_working_install(demo, user):
    user.must(demo, "--run", AT_P)
    user.does("mkdir -p p/cann/include/demo; echo mine >p/cann/include/demo/devel.h")
    before = listing(user.home)

    result = user.run(demo, "--full", AT_P)

    assert "include/demo/devel.h is in the way" in result.stderr
    assert listing(user.home) == before


def test_uninstall_keeps_what_the_user_added(demo, user):
    user.must(demo, "--full", AT_P)
    user.does("cd p/cann/lib; chmod u+w .; touch mine; chmod u-w .")

    user.must(demo, "--uninstall", AT_P)

    mine = ("f", "644", "-")
    assert listing(user.home / "p/cann") == {
        "lib": ("d", "550", "-"),
        "lib/mine": mine,
    }


def test_directories_that_were_there_keep_their_modes_and_stay(demo, user):
    user.does("mkdir -p p/cann/lib p/cann/empty; chmod 500 p/cann/lib")
    before = listing(user.home)

    for action in ("--full", "--full", "--uninstall"):
        user.must(demo, action, AT_P)
        assert before.items() <= listing(user.home).items()

    assert listing(user.home) == before


@pytest.mark.parametrize("edit", ["s|lib/run.so|../../mine|", "s|^format=1|format=2|", "d"])
def test_a_record_that_cannot_be_trusted_removes_nothing(demo, user, edit):
    user.must(demo, "--run", AT_P)
    user.does(f"touch mine; sed -i '{edit}' p/cann/share/info/demo/installed.tsv")
    before = listing(user.home)

    result = user.run(demo, "--uninstall", AT_P)

    assert (result.returncode, listing(user.home)) == (1, before)
    assert "installed.tsv is damaged or not in format 1" in result.stderr


def test_two_packages_share_directories_and_leave_nothing(demo, user, folder):
    body = directories('value="lib"') + files('value="other.so" install_path="lib"')
    other = packaged(folder, "other", body, ["other.so"])
    user.must(demo, "--run", AT_P)
    user.must(other, "--run", AT_P)

    user.must(demo, "--uninstall", AT_P)
    assert file_names(user.home / "p") == {"lib/other.so"}
    user.must(other, "--uninstall", AT_P)
    assert listing(user.home) == {}


def test_names_stay_text(user, folder):
    names = ["-rf", "a b", "`touch x`", "$HOME", "it's", 'say "x"', "[a]?", "中文", "a;b", "k=v"]
    leaves = [f"value={quoteattr(name)}" for name in names]
    folders = [f"value={quoteattr(name + '.d')}" for name in names]
    waiver = "<!-- hccl-build: allow space-in-name: our installer copes -->"
    installer = packaged(
        folder, "odd", waiver + files(*leaves) + waiver + directories(*folders), names
    )

    user.must(installer, "--run", AT_P)
    assert set(installed(user.home / "p")) == {*names, *(f"{name}.d" for name in names)}
    user.must(installer, "--uninstall", AT_P)
    assert listing(user.home) == {}


@pytest.mark.parametrize("lost", ["payload/lib/run.so", "entries.tsv", "package.info"])
def test_a_damaged_tree_exits_2_and_changes_nothing(demo, user, folder, lost):
    tree = shutil.copytree(demo.parent, folder / "copy", symlinks=True)
    (tree / lost).unlink()

    result = user.run(tree / "install.sh", "--run", AT_P)

    assert (result.returncode, listing(user.home)) == (2, {})
    assert lost in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no action"),
        (["--run", "--devel"], "both --run and --devel"),
        (["--run", "--install-path", "p"], "write --install-path=DIRECTORY"),
        (["--run", "--docker-root="], "--docker-root needs a directory"),
        (["--docker"], "add --docker-root"),
        (["--docker", "--docker-root=absent"], "absent is not a directory"),
        (["--uninstall"], "demo is not installed"),
    ],
)
def test_wrong_usage_fails_and_changes_nothing(demo, user, arguments, message):
    result = user.run(demo, *arguments)

    assert (result.returncode, listing(user.home)) == (1, {})
    assert message in result.stderr


def test_help_lists_the_options(demo, user):
    assert "--docker-root=R" in user.must(demo, "--help")
