"""Measures commands in turns, so that a change in the machine's load reaches them all alike."""

import compileall
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from statistics import median, quantiles
from tempfile import TemporaryFile

CHECKOUT = Path(__file__).resolve().parents[1]
HCCL_BUILD = Path(sys.executable).with_name("hccl-build")


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    samples: Sequence[float]
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        middle = median(self.samples)
        too_high = self.at_most is not None and middle > self.at_most
        return too_high or (self.at_least is not None and middle < self.at_least)

    def __str__(self) -> str:
        spread = "one round"
        if len(self.samples) > 1:
            low, _, high = quantiles(self.samples, method="inclusive")
            spread = f"{low:.3f} to {high:.3f}"
        line = f"{self.name:<52} {median(self.samples):10.3f} {self.unit:<2} ({spread})"
        for words, target in [("at most", self.at_most), ("at least", self.at_least)]:
            if target is not None:
                line += f"  {words} {target}: {'MISSED' if self.missed else 'met'}"
        return line


@dataclass(frozen=True, slots=True)
class Run:
    """A command, which starts in the scratch folder."""

    command: Sequence[str | Path]
    prepare: Callable[[], object] | None = None  # Called before each round, and not measured.


@dataclass(frozen=True, slots=True)
class Samples:
    """One value for each round."""

    wall_ms: Sequence[float]
    cpu_ms: Sequence[float]
    peak_mb: Sequence[float]  # Resident, of the largest process.

    @property
    def wall_s(self) -> list[float]:
        return [ms / 1e3 for ms in self.wall_ms]


@dataclass(frozen=True, slots=True)
class Revision:
    """An earlier hccl-build, to compare with."""

    name: str
    program: Path
    cache: Path  # Shared by all areas.

    def command(self, *arguments: str, cache: Path | None = None) -> list[str | Path]:
        """It builds in the scratch folder `other`."""
        return [self.program, *arguments, "--build-dir=other", f"--cache-dir={cache or self.cache}"]

    def compare(self, work: str, ours: Samples, own: Samples, at_most: float) -> Iterator[Figure]:
        yield Figure(f"{work} of {self.name}", own.wall_s, "s")
        shares = ratios(ours.wall_ms, own.wall_ms)
        yield Figure(f"{work} / that of {self.name}", shares, "x", at_most=at_most)
        yield Figure("the same in CPU time", ratios(ours.cpu_ms, own.cpu_ms), "x")


def write_bytecode(checkout: Path) -> None:
    """An installed package has it, whatever this shell's settings."""
    compileall.compile_dir(checkout / "toolchain/hccl_build", quiet=1)


def ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    return [a / b for a, b in zip(numerators, denominators, strict=True)]


@dataclass(frozen=True, slots=True)
class Stopwatch:
    scratch: Path
    cache: Path  # Shared by all areas. Commands use it unless they name another.
    rounds: int | None = None  # The user's choice, over each benchmark's own.
    other: Revision | None = None

    def measure(self, *runs: Run, rounds: int = 11, warm_up: bool = True) -> list[Samples]:
        """The samples of each run, after a round that warms the caches."""
        table = [[self.once(run) for run in runs] for _ in range(warm_up + (self.rounds or rounds))]
        return [
            Samples(*zip(*column, strict=True)) for column in zip(*table[warm_up:], strict=True)
        ]

    def removing(self, *folders: str | Path) -> Callable[[], None]:
        """A preparation that deletes these from the scratch folder."""

        def remove() -> None:
            for folder in folders:
                rmtree(self.scratch / folder, ignore_errors=True)

        return remove

    def once(self, run: Run) -> tuple[float, float, float]:
        if run.prepare:
            run.prepare()
        env = {**os.environ, "HCCL_BUILD_CACHE_DIR": str(self.cache)}
        with TemporaryFile("w+", errors="replace") as log:
            start = time.perf_counter()
            with subprocess.Popen(
                run.command, cwd=self.scratch, env=env, stdout=log, stderr=log
            ) as process:
                _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            if status:
                log.seek(0)
                sys.exit(f"{shlex.join(map(str, run.command))} failed:\n{log.read()}")
        return wall * 1e3, (usage.ru_utime + usage.ru_stime) * 1e3, usage.ru_maxrss * 1024 / 1e6
