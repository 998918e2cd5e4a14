"""Helpers that several test modules share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
SHARED = CHECKOUT.parent / "shared"


def skip_outside_ci(reason):
    """Skips the test, except in CI, where everything must be there."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(relative):
    """A path in the reference material beside the checkout."""
    if not SHARED.exists():
        pytest.skip("needs the reference material in ../shared")
    if not (SHARED / relative).exists():
        skip_outside_ci(f"needs ../shared/{relative}")
    return SHARED / relative


def program(name):
    return shutil.which(name) or skip_outside_ci(f"needs the program {name}")


def copy_of_checkout(parent):
    """The working tree, uncommitted changes included, with nothing built or set up."""
    ignored = shutil.ignore_patterns(".*", "build", "dist", "mine", "prefix", "__pycache__")
    return shutil.copytree(CHECKOUT, parent / "hccl-build", ignore=ignored)


def hccl_build(*arguments, cwd=None, env=None):
    """Runs the command as a user does. Whatever happens, it must not show a traceback."""
    result = subprocess.run(
        [sys.executable, "-P", "-m", "hccl_build", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result
