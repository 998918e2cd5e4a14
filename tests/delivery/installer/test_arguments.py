"""The command line, and packages that must not be installed."""

import platform
import shutil

import pytest

from support.installing import AT_P, file_names, listing, make_package
from support.manifests import files


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no action"),
        (["--run", "--devel"], "both --run and --devel"),
        (["--run", "--qiet"], "unknown argument --qiet"),
        (["--run", "--install-path=p\r"], "control character"),
        (["--run", "--install-path", "p"], "write --install-path=DIRECTORY"),
        (["--run", "--docker-root="], "--docker-root needs a directory"),
        (["--docker"], "add --docker-root"),
        (["--docker", "--docker-root=absent"], "absent is not a directory"),
        (["--upgrade"], "demo is not installed"),
        (["--verify"], "demo is not installed"),
        (["--uninstall"], "demo is not installed"),
        (["--extract=x"], "unpacked already"),
    ],
)
def test_wrong_usage_fails_and_changes_nothing(demo, user, arguments, message):
    result = user.run(demo, *arguments)

    assert (result.returncode, listing(user.home)) == (1, {})
    assert message in result.stderr


def test_canns_other_flags_say_that_they_do_nothing(demo, user):
    flags = ["--pylocal", "--setenv", "--feature=all", "--check-path=x", "--chip=Ascend910B"]

    result = user.run(demo, "--run", "--quiet", AT_P, *flags)

    assert result.returncode == 0
    assert [line.split(" does nothing")[0] for line in result.stderr.splitlines()] == [
        f"warning: {flag}" for flag in flags
    ]
    assert "lib/run.so" in file_names(user.home / "p")


@pytest.mark.parametrize("form", ["tree", "run"])
@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["--help"], "--docker-root=R"),
        (["--version"], "1.0\n"),
        (["--info"], "name=demo\n"),
        (["--list"], " was-link -> lib\n"),
        (["--check"], "intact"),
        (["--pre-check"], "suits this machine"),
        (["--run", "--noexec"], "Nothing is done"),
    ],
)
def test_a_question_about_the_package_installs_nothing(versions, user, form, arguments, answer):
    installer = versions[0] if form == "run" else versions[0].parents[1] / "delivery/install.sh"

    assert answer in user.must(installer, *arguments)
    assert listing(user.home) == {}


def test_a_package_for_another_architecture_is_refused(user, folder):
    other = "aarch64" if platform.machine() == "x86_64" else "x86_64"
    run_file = make_package(folder, "Far", files('value="a"'), {"a": "a"}, "--arch", other)

    for action in ("--run", "--pre-check"):
        result = user.run(run_file, action)
        assert (result.returncode, listing(user.home)) == (1, {})
        assert f"for {other}, and this machine is {platform.machine()}" in result.stderr


@pytest.mark.parametrize(
    ("path", "content", "action"),
    [
        ("payload/lib/run.so", None, "--run"),
        ("payload/lib/run.so", "run", "--run"),
        ("payload/lib/run.so", "RUN.so", "--check"),
        ("entries.tsv", None, "--run"),
        ("entries.tsv", "format=1\nrows=2\nlib\td\t550\t-\tDemo\trun\t0\n", "--run"),
        ("package.info", None, "--run"),
        ("installer/plan.awk", None, "--run"),
        ("installer/prefix.sh", None, "--run"),
    ],
)
def test_a_damaged_tree_exits_2_and_changes_nothing(demo, user, folder, path, content, action):
    tree = shutil.copytree(demo.parent, folder / "copy", symlinks=True)
    (tree / path).unlink()
    if content:
        (tree / path).write_text(content)

    result = user.run(tree / "install.sh", action, AT_P)

    assert (result.returncode, listing(user.home)) == (2, {})
    assert path in result.stderr
