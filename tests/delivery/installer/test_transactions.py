"""However a command ends, the prefix holds the whole old version or the whole new one."""

import fcntl
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count

import pytest

from support import program
from support.installing import (
    AT_P,
    User,
    busybox_path,
    finished,
    listing,
    public_folder,
    shadowed_path,
    snapshot,
)

# Every change on disk is made by one of these, or by the shell just before one.
WRITERS = ("chmod", "cp", "flock", "mkdir", "mkfifo", "mv", "rm", "rmdir", "sync", "tar")
# Logs each step. At step $AT, it does the work for the first half of the paths, then runs $FAULT.
STEP = """
case "${0##*/} $1" in "tar -xOf") real "$@" ;; esac
echo "${0##*/} $*" >>"$TMPDIR/steps"
step=0
while read -r line; do step=$((step + 1)); done <"$TMPDIR/steps"
if [ $step != "${AT-}" ]; then
    [ "${0##*/}" != sync ] || exit 0 # It would wait for the whole machine's writes.
    real "$@"
fi
paths=0 seen=0
for each; do case $each in ./*) paths=$((paths + 1)) ;; esac; done
for each; do
    shift
    case $each in ./*) [ $((seen += 2)) -le $paths ] || continue ;; esac
    set -- "$@" "$each"
done
[ $paths -lt 2 ] || (real "$@")
eval "$FAULT"
"""
KILL = "kill -KILL 0"
# Each user's home is a root filesystem, so that all record the same path.
HERE = ("--docker-root=.", "--install-path=/opt/p")


class Change:
    """One command, which can be tried many times over from the same start."""

    def __init__(self, folder, versions, action):
        self.folder, self.names = folder, count()
        self.path = shadowed_path(folder / "bin", **dict.fromkeys(WRITERS, STEP))
        self.installer = versions[action == "--upgrade"]
        self.verifier = self.installer.parents[1] / "delivery/install.sh"  # It starts sooner.
        self.command = (self.installer, action, *HERE)
        self.start = User.create(folder / "start")
        if action != "--run":
            self.start.must(versions[0], "--run", *HERE)
            self.start.does("cd opt/p/cann/lib; chmod u+w . same; echo edit >>same; chmod u-w .")
        self.old = snapshot(self.start.home)
        user, result = self.attempt()
        assert result.returncode == 0
        self.new = snapshot(user.home)
        self.steps = (user.tmp / "steps").read_text().splitlines()

    def attempt(self, step=0, fault="", start=None, command=None):
        user = User.create(self.folder / str(next(self.names)))
        subprocess.run(["cp", "-a", f"{(start or self.start).home}/.", user.home], check=True)
        env = {"AT": str(step), "FAULT": fault}
        return user, user.run(*(command or self.command), path=self.path, env=env)

    def recovered(self, user):
        """The version that the next command finds."""
        user.run(self.verifier, "--verify", *HERE)
        return self.version(user)

    def version(self, user):
        found = snapshot(user.home)
        if found == self.new:
            return "new"
        assert found == self.old
        return "old"

    def step(self, start):
        """The number of the last step that starts so."""
        return max(n for n, step in enumerate(self.steps, 1) if step.startswith(start))


@pytest.fixture(scope="module")
def changes(versions):
    with public_folder() as top:
        yield cache(lambda action: Change(top / action, versions, action))


@pytest.fixture
def change(changes):
    return changes("--upgrade")


def at_each_step(steps, trial):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(trial, range(1, len(steps) + 1)))


@pytest.mark.parametrize("action", ["--run", "--upgrade", "--uninstall"])
def test_a_kill_at_any_step_leaves_a_whole_version(changes, action):
    change = changes(action)

    def trial(step):
        user, result = change.attempt(step, KILL)
        assert result.returncode == -signal.SIGKILL
        assert [path.name for path in user.tmp.iterdir()] == ["steps"]
        return change.recovered(user)

    outcomes = at_each_step(change.steps, trial)

    commit = change.step("rm .hccl-installer/journal")
    assert outcomes == ["old"] * commit + ["new"] * (len(outcomes) - commit)


def test_a_kill_at_any_step_of_the_recovery_does_too(change, versions):
    killed, _ = change.attempt(change.step("cp -lP"), KILL)
    verify = {"start": killed, "command": (versions[0], "--verify", *HERE)}
    user, result = change.attempt(**verify)
    assert "was interrupted" in result.stderr

    steps = (user.tmp / "steps").read_text().splitlines()
    outcomes = at_each_step(steps, lambda n: change.recovered(change.attempt(n, KILL, **verify)[0]))

    assert set(outcomes) == {"old"}


@pytest.mark.parametrize("action", ["--run", "--upgrade", "--uninstall"])
def test_any_action_may_follow_a_kill_while_the_old_files_are_removed(change, versions, action):
    killed, _ = change.attempt(change.step("rm -f ./"), KILL)
    command = (versions[1], action, *HERE)

    user, result = change.attempt(start=killed, command=command)

    undisturbed, _ = change.attempt(command=command)
    assert (result.returncode, snapshot(user.home)) == (0, snapshot(undisturbed.home))


def test_a_dry_run_reports_an_unfinished_change_and_leaves_it(change):
    user, _ = change.attempt(change.step("rm -f ./"), KILL)
    before = listing(user.home)

    result = user.run(*change.command, "--dry-run")

    assert (result.returncode, listing(user.home)) == (1, before)
    assert "interrupted" in result.stderr


def test_recovery_does_not_follow_a_link_that_has_appeared(change):
    user, _ = change.attempt(change.step("rm -f ./"), KILL)
    user.does("mv opt/p/cann/lib moved; ln -s ~/moved opt/p/cann/lib")
    before = snapshot(user.home / "moved")

    result = user.run(*change.command)

    assert (result.returncode, snapshot(user.home / "moved")) == (1, before)
    assert "lib is no longer a directory" in result.stderr
    user.does("rm -r opt/p/cann/lib moved")
    assert change.recovered(user) == "old"


def test_a_failure_at_any_step_is_undone_at_once(change):
    first = change.step("mkdir -m 700 .hccl-installer/new")

    def trial(step):
        user, result = change.attempt(first + step - 1, "exit 1")
        assert "is unchanged" in result.stderr
        return result.returncode, change.version(user)

    steps = change.steps[first - 1 : change.step("rm .hccl-installer/journal")]
    assert set(at_each_step(steps, trial)) == {(1, "old")}


@pytest.mark.parametrize("name", ["HUP", "INT", "TERM"])
def test_a_signal_is_undone_at_once(change, name):
    if signal.getsignal(signal.Signals[f"SIG{name}"]) == signal.SIG_IGN:
        signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)  # A shell cannot trap it then.

    user, result = change.attempt(change.step("cp -lP"), f"kill -{name} 0")

    assert (result.returncode, change.version(user)) == (15, "old")


@pytest.mark.parametrize("action", ["--run", "--upgrade"])
def test_too_little_space_is_found_before_any_change(versions, small_disk, action):
    user = User.create(small_disk.path)
    user.must(versions[0], "--run", AT_P if action == "--upgrade" else "--install-path=other")
    before = snapshot(user.home)
    small_disk.leave(blocks=10)

    result = user.run(versions[1], action, AT_P)

    assert (result.returncode, snapshot(user.home)) == (1, before)
    assert "MiB are needed" in result.stderr


@pytest.mark.parametrize(("resource", "stride"), [("blocks", 4), ("inodes", 7)])
def test_a_disk_that_fills_up_loses_nothing(versions, small_disk, folder, resource, stride):
    user = User.create(small_disk.path)
    user.must(versions[0], "--run", AT_P)
    before = snapshot(user.home)
    # As if another program took the space after the check.
    roomy = '[ "$1" = -f ] || real "$@"; printf "9999\\t4096\\t9999\\n"'
    path = shadowed_path(folder / "bin", stat=roomy)

    for free in range(0, 40 * stride, stride):
        small_disk.leave(**{resource: free})
        result = user.run(versions[1], "--upgrade", AT_P, path=path)
        if result.returncode == 0:
            break
        assert (result.returncode, snapshot(user.home)) == (1, before)

    assert free > 3 * stride
    assert "demo 2.0" in user.must(versions[1], "--verify", AT_P)


@pytest.mark.parametrize("tools", ["gnu", "busybox"])
def test_installers_that_start_together_take_turns(versions, user, folder, tools):
    path = busybox_path(folder / "bin") if tools == "busybox" else None
    wholes = []
    for version in versions:
        user.must(version, "--run", AT_P)
        wholes.append(snapshot(user.home))
        user.must(version, "--uninstall", AT_P)

    for _ in range(2):
        racers = [user.start("sh", each, "--run", AT_P, path=path) for each in versions]
        assert [(each.returncode, each.stderr) for each in map(finished, racers)] == [(0, "")] * 2
        assert snapshot(user.home) in wholes
        user.must(versions[0], "--uninstall", AT_P)


def test_a_rival_may_tidy_up_while_the_lock_is_taken(versions, user, folder):
    path = shadowed_path(folder / "bin", flock='rmdir ~/p/cann/.hccl-installer/made.*; real "$@"')

    user.must(versions[0], "--run", AT_P, path=path)
    user.must(versions[0], "--uninstall", AT_P)

    assert listing(user.home) == {}


@pytest.mark.parametrize("shell", [["dash"], ["bash"], ["busybox", "sh"]])
def test_an_unpacking_that_fails_at_its_very_end_is_noticed(versions, user, folder, shell):
    path = shadowed_path(folder / "bin", tar='(real "$@"); [ "$1" != -xomf ]')

    result = user.run(program(shell[0]), *shell[1:], versions[0], "--run", AT_P, path=path)

    assert (result.returncode, listing(user.home)) == (1, {})


def test_a_refusal_during_a_slow_unpacking_leaves_nothing(versions, user, folder):
    slow = '[ "$1" != -xomf ] || { sleep 0.5; mkdir -p .hccl-installer/new; }; real "$@"'
    user.does("mkdir -p p/cann; touch p/cann/lib")
    before = listing(user.home)

    result = user.run(versions[0], "--run", AT_P, path=shadowed_path(folder / "bin", tar=slow))

    assert (result.returncode, listing(user.home)) == (1, before)


def test_a_live_installers_lock_blocks_and_a_dead_ones_does_not(versions, user, folder):
    stuck = shadowed_path(folder / "stuck", flock='touch "$TMPDIR/locked"; exec sleep 600')
    holder = user.start(versions[0], "--run", AT_P, path=stuck)
    try:
        while not (user.tmp / "locked").exists():
            assert holder.poll() is None
            time.sleep(0.01)
        result = user.run(
            versions[1], "--run", AT_P, path=shadowed_path(folder / "hasty", sleep="")
        )
    finally:
        os.killpg(holder.pid, signal.SIGKILL)
        finished(holder)

    assert result.returncode == 1
    assert "another installer holds the lock" in result.stderr
    user.must(versions[1], "--run", AT_P)


def test_canns_lock_blocks_too(versions, user, folder):
    user.does("mkdir p; touch p/ascend.lock")
    before = listing(user.home)

    with (user.home / "p/ascend.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        result = user.run(versions[0], "--run", AT_P, path=shadowed_path(folder / "bin", sleep=""))

    assert (result.returncode, listing(user.home)) == (1, before)
    assert "another installer holds the lock" in result.stderr


@pytest.mark.parametrize("edit", ["echo later >>changed", "echo later >new; mv -f new changed"])
def test_recovery_keeps_what_was_edited_after_the_kill(change, edit):
    user, _ = change.attempt(change.step("sync"), KILL)
    user.does(f"cd opt/p/cann/lib; chmod u+w . changed; {edit}; chmod u-w .")

    result = user.run(change.installer, "--verify", *HERE)

    (kept,) = user.home.glob("opt/p/cann/saved.*/lib/changed")
    assert kept.read_text().endswith("later\n")
    assert f"lib/changed was edited; it is kept as {kept}" in result.stderr
    assert (user.home / "opt/p/cann/lib/changed").read_text() == "1"


def test_the_backup_of_the_uninstaller_finishes_a_killed_uninstall(changes):
    change = changes("--uninstall")
    user, _ = change.attempt(change.step("sync"), KILL)
    (only_copy,) = user.home.rglob("uninstall.sh")

    assert user.run(only_copy).returncode == 0

    assert snapshot(user.home) == change.new


def test_a_first_install_flushes_its_lists_before_it_changes_anything(changes):
    change = changes("--run")

    flush = change.step("sync")

    assert [word.rpartition("/")[2] for word in change.steps[flush - 1].split()[1:]] == [
        "journal.new",
        "installed.tsv",
    ]
    assert flush < change.step("cp -lP")
