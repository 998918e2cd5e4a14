"""Makes commands that share a build folder take turns."""

import fcntl
import os
import signal
import sys
from pathlib import Path

import click

_HELD = "hccl_build.lock"


def hold_build_dir(build_dir: Path) -> None:
    """Holds it until the command ends, so that what was built is what is verified and packaged."""
    context = click.get_current_context()
    if _HELD in context.meta:
        return
    build_dir.mkdir(parents=True, exist_ok=True)
    lock = context.meta[_HELD] = context.with_resource((build_dir / ".lock").open("a"))
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        click.echo(f"waiting for another hccl-build to finish in {build_dir}", err=True)
        fcntl.flock(lock, fcntl.LOCK_EX)
    # Compilers that outlive a killed command keep the lock, so that none writes into the next
    # build. Any other end releases it, even if a launcher has left a daemon behind.
    os.set_inheritable(lock.fileno(), True)
    context.call_on_close(lambda: fcntl.flock(lock, fcntl.LOCK_UN))
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
