"""Runs scenarios in child processes, so that a kernel that crashes or hangs is only a finding."""

import ctypes
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait

from hccl_build.verify import abi
from hccl_build.verify.cases import Finding, Scenario
from hccl_build.verify.cluster import Runtime, reported_location
from hccl_build.verify.scenario import run_scenario
from hccl_build.workspace import Workspace

_FORK = multiprocessing.get_context("fork")  # A child has NumPy at no cost.
_WALL_TIME_FACTOR = 30  # For a kernel that hangs without using the CPU, on a busy machine.


@dataclass(frozen=True, slots=True)
class Outcome:
    """How far a list of scenarios got. Only the last that began can have a finding."""

    begun: Sequence[Scenario]
    finding: Finding | None


def run_in_workers(
    workspace: Workspace, tasks: Sequence[Sequence[Scenario]], cpu_seconds: float
) -> Iterator[Outcome]:
    """Gives each task a fresh process, which no earlier kernel can have damaged."""
    waiting = deque(tasks)
    running: list[_Worker] = []
    try:
        while waiting or running:
            while waiting and len(running) < workspace.jobs:
                running.append(_Worker(workspace, waiting.popleft(), cpu_seconds))
            ready = wait([worker.results for worker in running])
            for worker in [worker for worker in running if worker.results in ready]:
                running.remove(worker)
                yield worker.outcome()
    finally:
        for worker in running:
            worker.process.kill()
            worker.process.join()


class _Worker:
    def __init__(self, workspace: Workspace, task: Sequence[Scenario], cpu_seconds: float) -> None:
        self._workspace = workspace
        self._task = task
        self._cpu_seconds = cpu_seconds
        self._begun = _FORK.RawValue(ctypes.c_uint32)
        self._last_words = _FORK.RawValue(abi.Report)
        self.results, self._sender = _FORK.Pipe(duplex=False)
        self.process = _FORK.Process(target=self._work)
        self.process.start()
        self._sender.close()

    def _work(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.dup2(2, 1)  # What a kernel prints must not get into a JSON report.
        runtime = Runtime(self._workspace)
        runtime.library.hccl_record_last_words(self._last_words)
        finding = None
        for scenario in self._task:
            self._begun.value += 1
            signal.setitimer(signal.ITIMER_PROF, self._cpu_seconds)
            signal.setitimer(signal.ITIMER_REAL, self._cpu_seconds * _WALL_TIME_FACTOR)
            if finding := run_scenario(runtime, scenario):
                break
        self._sender.send(finding)

    def outcome(self) -> Outcome:
        with self.results:
            try:
                finding = self.results.recv()
                self.process.join()
            except EOFError:
                self.process.join()
                finding = self._cause_of_death()
        self.process.close()
        return Outcome(self._task[: max(self._begun.value, 1)], finding)

    def _cause_of_death(self) -> Finding:
        status = self.process.exitcode or 0
        if -status in (signal.SIGPROF, signal.SIGALRM):
            kind, message = "hang", f"still running after {self._cpu_seconds:g} s (see --timeout)"
        else:
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            kind, message = "crash", f"the process ended: {cause}"
        location = reported_location(self._last_words, self._workspace)
        return Finding(
            step=self._last_words.step,
            kind=kind,
            message=f"{message}; this was its last access" if location else message,
            location=location,
        )
