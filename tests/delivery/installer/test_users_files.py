"""Nothing of the user's is lost, and nothing outside the prefix is touched."""

import pytest

from support.installing import AT_P, file_names, listing, snapshot

IN_LIB = "cd p/cann/lib; chmod u+w .; {}; chmod u-w ."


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
        "touch p",
        "mkdir -p p/cann; chmod 500 p/cann",
        "mkdir -p p/cann/lib; chmod 600 p/cann/lib",
        "mkdir -p p/cann/lib; mkfifo p/cann/lib/run.so",
        "mkdir -p p/cann; ln -s ~/outside p/cann/var",
        "mkdir -p p/cann; ln -s ~/outside p/cann/.hccl-installer",
        "mkdir -p p/cann; ln -s ~/outside/new p/ascend.lock",
        "mkdir -p p/cann; ln -s ~/outside/new p/cann/cann_uninstall.sh",
        "mkdir -p p/cann; echo mine >p/cann/cann_uninstall.sh",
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


def test_directories_that_were_there_keep_their_modes_and_stay(demo, user):
    user.does("mkdir -p p/cann/lib p/cann/empty; chmod 500 p/cann/lib")
    before = listing(user.home)

    for action in ("--full", "--full", "--uninstall"):
        user.must(demo, action, AT_P)
        assert before.items() <= listing(user.home).items()

    assert listing(user.home) == before


def test_the_parents_of_a_prefix_are_made_in_the_root_filesystem(demo, user):
    user.does("mkdir rootfs")
    options = ["--docker-root=rootfs", f"--install-path={user.home}/absent/ascend"]

    user.must(demo, "--docker", *options)

    assert "lib/docker.so" in file_names(user.home / f"rootfs{user.home}/absent/ascend")
    user.must(demo, "--uninstall", *options)
    assert listing(user.home).keys() == {"rootfs"}


@pytest.mark.parametrize("where", ["lib", "share/info/demo/script"])
def test_an_added_file_stays(demo, user, where):
    user.must(demo, "--full", AT_P)
    user.does(f"cd p/cann/{where}; chmod u+w .; touch mine; chmod 550 .")

    user.must(demo, "--upgrade", AT_P)
    mode = listing(user.home / "p/cann")[where]
    user.must(demo, "--uninstall", AT_P)

    left = listing(user.home / "p/cann")
    assert [path for path in left if left[path][0] != "d"] == [f"{where}/mine"]
    assert left[where] == mode


@pytest.mark.parametrize(
    ("action", "name", "edit"),
    [
        ("--upgrade", "run.so", "echo mine >>run.so"),
        ("--uninstall", "run.so", "echo mine >>run.so"),
        ("--upgrade", "run.so", "ln -sf ~/mine run.so"),
        ("--uninstall", "alias.so", "ln -sf both.so alias.so"),
        ("--upgrade", "alias.so", "rm alias.so; echo mine >alias.so"),
    ],
)
def test_an_edit_is_kept_aside_and_reported(demo, user, action, name, edit):
    user.must(demo, "--run", AT_P)
    fresh = snapshot(user.home / "p/cann/lib")
    user.does(IN_LIB.format(edit))
    edited = (user.home / "p/cann/lib" / name).lstat().st_ino

    result = user.run(demo, action, "--quiet", AT_P)

    saved = user.home / "p/cann/saved.1/lib" / name
    assert result.returncode == 0
    assert result.stderr == f"warning: lib/{name} was edited; it is kept as {saved}\n"
    assert saved.lstat().st_ino == edited
    assert snapshot(user.home / "p/cann/lib") == (fresh if action == "--upgrade" else {})


def test_a_second_edit_does_not_replace_the_first(demo, user):
    user.must(demo, "--run", AT_P)
    for text in ("first", "second"):
        user.does(f"echo {text} >p/cann/lib/run.so")
        user.run(demo, "--upgrade", AT_P)

    saved = sorted(user.home.glob("p/cann/saved.*/lib/run.so"))
    assert [path.read_text() for path in saved] == ["first\n", "second\n"]


def test_a_set_env_that_was_there_stays(demo, user):
    user.does("mkdir -p p/cann; echo mine >p/cann/set_env.sh")
    before = snapshot(user.home)

    assert "set_env.sh is not ours" in user.run(demo, "--run", AT_P).stderr
    user.must(demo, "--uninstall", AT_P)

    assert snapshot(user.home) == before


@pytest.mark.parametrize(("action", "status"), [("--upgrade", 1), ("--uninstall", 0)])
def test_a_directory_that_became_a_link_is_not_followed(demo, user, action, status):
    user.must(demo, "--run", AT_P)
    user.does("chmod u+w p/cann/lib; mv p/cann/lib moved; ln -s ~/moved p/cann/lib")
    before = snapshot(user.home / "moved")

    result = user.run(demo, action, AT_P)

    assert (result.returncode, snapshot(user.home / "moved")) == (status, before)
    assert "a directory" in result.stderr
    assert (user.home / "p/cann/lib").is_symlink()


@pytest.mark.parametrize(
    "edit",
    ["s|^lib/run.so|../../mine|", "s|^lib/run.so|../mine|", "s|^format=1|format=2|", "$d", "d"],
)
def test_a_record_that_cannot_be_trusted_removes_nothing(demo, user, edit):
    user.must(demo, "--run", AT_P)
    user.does(f"touch mine p/mine; sed -i '{edit}' p/cann/share/info/demo/installed.tsv")
    before = listing(user.home)

    result = user.run(demo, "--uninstall", AT_P)

    assert (result.returncode, listing(user.home)) == (1, before)
    assert "installed.tsv is damaged or not in format 1" in result.stderr


def test_verify_reports_each_difference_and_an_upgrade_mends_them(demo, user):
    user.must(demo, "--full", AT_P)
    edits = "echo x >run.so; rm docker.so; chmod 666 both.so; ln -sf both.so alias.so; touch mine"
    user.does(IN_LIB.format(edits) + "; chmod 700 ../empty; chmod 200 ../include/demo/devel.h")

    result = user.run(demo, "--verify", "--quiet", AT_P)

    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "empty: mode 700, not 550",
        "include/demo/devel.h: mode 200, not 640",
        "include/demo/devel.h: unreadable",
        "lib/alias.so: changed",
        "lib/both.so: mode 666, not 640",
        "lib/docker.so: missing",
        "lib/run.so: changed",
    ]
    assert user.run(demo, "--upgrade", AT_P).returncode == 0
    user.must(demo, "--verify", AT_P)


def test_verify_needs_no_right_to_write(demo, user):
    user.must(demo, "--run", AT_P)
    user.does("chmod 550 p p/cann")

    user.must(demo, "--verify", AT_P)


def test_the_directories_that_a_prefix_was_moved_into_stay_as_they_are(demo, user):
    user.must(demo, "--run", "--install-for-all", "--install-path=a/b/p")
    user.does("mkdir -p z/y; mkdir -m 1777 z/y/mine; mv a/b/p/cann z/y/mine")

    user.must(demo, "--upgrade", "--install-path=z/y/mine")
    user.must(demo, "--uninstall", "--install-path=z/y/mine")

    assert (user.home / "z/y/mine").stat().st_mode & 0o7777 == 0o1777
    assert listing(user.home / "z/y/mine") == {}
