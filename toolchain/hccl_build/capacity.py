"""How many jobs this machine, or the container that we run in, can take at once."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

BYTES_PER_JOB = 512 << 20


def usable_jobs(root: Path = Path("/")) -> int:
    """The least that the CPU affinity, the memory and any control group above us allow."""
    limits = [len(os.sched_getaffinity(0)), usable_memory(root) // BYTES_PER_JOB]
    for group in _control_groups(root):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
    return max(1, min(limits))


def usable_memory(root: Path = Path("/")) -> int:
    """In bytes: the machine's, or less if a control group above us says so."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _control_groups(root):
        limits += _numbers(group, "memory.max", "memory.limit_in_bytes")
    return min(limits)


def _control_groups(root: Path) -> Iterator[Path]:
    """Ours and their ancestors, in both versions. A container may see only the topmost."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if {"", "cpu", "memory"} & set(controllers.split(",")):
            inner = PurePosixPath(group.lstrip("/"))
            for level in (inner, *inner.parents):
                yield root / "sys/fs/cgroup" / controllers / level


def _numbers(group: Path, *files: str) -> list[int]:
    """No limit is written as "max" or -1, and so left out."""
    return [int(word) for file in files for word in _read(group / file).split() if word.isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape")
    except OSError:
        return ""
