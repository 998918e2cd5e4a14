"""The reference library's AllReduce beside Open MPI's, through the installed package."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
    *((2, KIB, 2000, 5.0), (2, 32 * KIB, 1000, None), (2, MIB, 200, 1.5), (2, 64 * MIB, 5, 1.0)),
    *((8, KIB, 200, 2.0), (8, 32 * KIB, 100, None), (8, MIB, 50, 1.0), (8, 64 * MIB, 2, 1.0)),
)


@dataclass(frozen=True, slots=True)
class Timings:
    """One value for each round."""

    ours_us: Sequence[float]
    mpi_us: Sequence[float]
    peak_mb: Sequence[float]


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    stopwatch.once(Run([HCCL_BUILD, "package", "--format=tree", "--no-verify"]))
    program = build_program(stopwatch, stopwatch.scratch / "build")
    for ranks, size, calls, at_most in CASES:
        timings = run_program(program, ranks, size, calls, stopwatch.rounds or 11)
        case, shares = describe(ranks, size), ratios(timings.ours_us, timings.mpi_us)
        yield Figure(f"HcclAllReduce, {case}", timings.ours_us, "us")
        yield Figure(f"MPI_Allreduce, {case}", timings.mpi_us, "us")
        yield Figure(f"HCCL / MPI, {case}", shares, "x", at_most=at_most)
        yield Figure(f"peak memory of a rank with both, {case}", timings.peak_mb, "MB")


def build_program(stopwatch: Stopwatch, build_dir: Path) -> Path:
    """Installs the delivery tree of that folder, and links the timing program against it."""
    if not (shutil.which("mpicc") and shutil.which("mpirun")):
        sys.exit("this area needs Open MPI (on Debian: openmpi-bin and libopenmpi-dev)")
    home, program = build_dir / "prefix/cann", build_dir / "all_reduce"
    source = Path(__file__).with_name("all_reduce.c")
    flags = [f"-I{home}/include", f"-L{home}/lib64", f"-Wl,-rpath,{home}/lib64", "-lhccl"]
    installer = build_dir / "cpu/delivery/install.sh"
    stopwatch.once(Run(["sh", installer, "--devel", f"--install-path={home.parent}"]))
    stopwatch.once(Run(["mpicc", "-O2", source, *flags, "-o", program]))
    return program


def run_program(program: Path, ranks: int, size: int, calls: int, rounds: int) -> Timings:
    env = {name: value for name, value in os.environ.items() if not name.startswith("HCCL_")}
    command = [*MPIRUN, "-n", ranks, program, size, calls, rounds]
    lines = subprocess.check_output(list(map(str, command)), env=env, text=True).splitlines()
    return Timings(*zip(*(map(float, line.split()) for line in lines), strict=True))


def describe(ranks: int, size: int) -> str:
    return f"{ranks} ranks, " + (f"{size // MIB} MiB" if size >= MIB else f"{size // KIB} KiB")
