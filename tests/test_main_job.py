"""`hccl-build all`, from the checkout and as users install it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import copy_of_checkout, program
from support.workshop import ADD_INT8, ONE_SHOT


def run(*command, cwd=None):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_every_entry_is_run_and_the_log_stays_short(main_job):
    folder, result = main_job

    assert "verify: 463 entries " in result.stdout
    assert ", 0 failures" in result.stdout
    assert "1 limit, stated in package.info" in result.stdout
    assert "AIV_ONLY" in (folder / "build/cpu/delivery/package.info").read_text()
    assert result.stderr == ""


def test_the_package_installs_the_objects_that_were_verified(main_job, tmp_path):
    built = main_job[0] / "build/cpu"
    (package,) = built.glob("dist/*.run")

    run(package, "--run", f"--install-path={tmp_path}/prefix")

    installed = {path.name: path.read_bytes() for path in tmp_path.glob("prefix/cann/lib64/*.o")}
    assert installed == {path.name: path.read_bytes() for path in built.glob("objects/*.o")}
    assert len(installed) == 151
    run(package, "--uninstall", f"--install-path={tmp_path}/prefix")
    assert not (tmp_path / "prefix").exists()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = copy_of_checkout(tmp_path_factory.mktemp("source"))
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--message=test"]):
        run(*git, *arguments, cwd=copy)
    return copy


def install(requirement, folder):
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--no-compile", requirement)
    (folder / "empty").mkdir()
    return folder / "venv/bin/hccl-build"


def test_the_wheel_does_the_main_job_and_gives_the_same_package(repository, main_job, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, repository)
    command = install(next(tmp_path.glob("*.whl")), tmp_path)

    run(command, "all", cwd=tmp_path / "empty")  # It may find the main job's passes.
    run(command, "verify", ADD_INT8, ONE_SHOT, "hccl_aiv_sync_op", cwd=tmp_path / "empty")

    ours, theirs = (
        next(top.glob("build/cpu/dist/*.run")) for top in (main_job[0], tmp_path / "empty")
    )
    assert theirs.read_bytes() == ours.read_bytes()
    for folder in (run(command, "--cmake-dir").strip(), tmp_path / "venv/share/cmake/HcclBuild"):
        assert Path(folder, "HcclBuildConfig.cmake").is_file()


def test_an_install_from_git_builds_and_verifies(repository, tmp_path):
    command = install(f"git+file://{repository}", tmp_path)

    report = run(command, "verify", ADD_INT8, ONE_SHOT, "--json", cwd=tmp_path / "empty")

    assert json.loads(report)["entries_run"] == 3
