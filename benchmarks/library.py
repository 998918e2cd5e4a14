"""The reference library's AllReduce beside Open MPI's, through the installed package."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios

# On this machine alone, over shared memory. Open MPI yields when it has more ranks than cores.
MPIRUN = (
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "plm", "isolated"),
    *("--mca", "oob_tcp_if_include", "lo", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"),
)
KIB, MIB = 1 << 10, 1 << 20
# Ranks, bytes, calls in a round, and the most that ours may take of Open MPI's time.
CASES = (
    *((2, KIB, 2000, None), (2, 32 * KIB, 1000, None), (2, MIB, 200, 1.5), (2, 64 * MIB, 5, 1.0)),
    *((8, KIB, 200, None), (8, 32 * KIB, 100, None), (8, MIB, 50, 1.0), (8, 64 * MIB, 2, 1.0)),
)


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    if not (shutil.which("mpicc") and shutil.which("mpirun")):
        sys.exit("this area needs Open MPI (on Debian: openmpi-bin and libopenmpi-dev)")
    program = _build(stopwatch)
    env = {name: value for name, value in os.environ.items() if not name.startswith("HCCL_")}
    for ranks, size, calls, at_most in CASES:
        command = [*MPIRUN, "-n", ranks, program, size, calls, stopwatch.rounds or 11]
        lines = subprocess.check_output(list(map(str, command)), env=env, text=True).splitlines()
        ours, theirs, peak = zip(*(map(float, line.split()) for line in lines), strict=True)
        case = f"{ranks} ranks, " + (f"{size // MIB} MiB" if size >= MIB else f"{size // KIB} KiB")
        yield Figure(f"HcclAllReduce, {case}", ours, "us")
        yield Figure(f"MPI_Allreduce, {case}", theirs, "us")
        yield Figure(f"HCCL / MPI, {case}", ratios(ours, theirs), "x", at_most=at_most)
        yield Figure(f"peak memory of a rank with both, {case}", peak, "MB")


def _build(stopwatch: Stopwatch) -> Path:
    home, program = stopwatch.scratch / "cann", stopwatch.scratch / "all_reduce"
    source = Path(__file__).with_name("all_reduce.c")
    flags = [f"-I{home}/include", f"-L{home}/lib64", f"-Wl,-rpath,{home}/lib64", "-lhccl"]
    stopwatch.once(Run([HCCL_BUILD, "package", "--format=tree"]))
    installer = ["sh", "build/cpu/delivery/install.sh", "--devel"]
    stopwatch.once(Run([*installer, f"--install-path={stopwatch.scratch}"]))
    stopwatch.once(Run(["mpicc", "-O2", source, *flags, "-o", program]))
    return program
