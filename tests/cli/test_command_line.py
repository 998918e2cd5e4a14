import os
import pty
import re
import subprocess
import sys

import pytest

from hccl_build.cli import COMMANDS
from support import hccl_build
from support.manifests import invoke
from support.workshop import ADD_INT8


def test_help_and_listing_load_no_heavy_library():
    script = """if True:
        import sys
        from hccl_build.cli import main
        for line in sys.argv[1:]:
            assert not main(line.split(), standalone_mode=False)
        print(*sys.modules, file=sys.stderr)
    """
    lines = ["--help", "list", *(f"{name} --help" for name in COMMANDS)]

    result = subprocess.run([sys.executable, "-c", script, *lines], capture_output=True, text=True)

    imported = set(result.stderr.split())
    assert (result.returncode, result.stdout.count("Usage:")) == (0, len(COMMANDS) + 1)
    assert "click" in imported
    assert not imported & {"jinja2", "lxml", "numpy", "elftools"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["bild"],
        ["build", "-j0"],
        ["verify", "--backend=cann"],
        ["verify", "--timeout=nan"],
        ["list", "--project=/no"],
        ["list", "--project=kernels"],
        ["tiling", "show", "--project=kernels"],
        ["build", "--project=.", "--build-dir=kernels/build"],
    ],
)
def test_wrong_usage_exits_2(arguments, tmp_path):
    (tmp_path / "kernels").mkdir()

    assert invoke(*arguments, cwd=tmp_path).exit_code == 2


def test_help_is_not_cut_short_and_shows_only_options_that_matter():
    assert not any(line.endswith("...") for line in invoke("--help").stdout.splitlines()[1:])
    assert "--launcher" in invoke("build", "--help").stdout
    assert "--launcher" not in invoke("list", "--help").stdout
    assert invoke("list", "--no-cache", "--build-dir=unused").exit_code == 0


@pytest.mark.parametrize("parent", ["file", "loop"])
def test_a_folder_that_cannot_be_made_is_named(tmp_path, parent):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")

    result = invoke("generate", "--build-dir", tmp_path / parent / "build")

    assert result.exit_code == 1
    assert result.stderr.startswith(f"{tmp_path}/{parent}/build: error[file-access]")


def test_progress_shows_on_a_terminal_and_not_in_a_log(tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "hccl_build", "build", ADD_INT8]
    subprocess.run(
        [*command, "--build-dir=one", "--no-cache"], cwd=tmp_path, stderr=terminal, check=True
    )
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)

    assert re.search(rb"build \[#{30}\] (\d+)/\1", shown)
    assert hccl_build("build", ADD_INT8, cwd=tmp_path).stderr == ""
