"""Runs scenarios in child processes, so that a kernel that crashes or hangs is only a finding."""

import ctypes
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from hccl_build.verify import abi
from hccl_build.verify.cases import Scenario
from hccl_build.verify.findings import Finding
from hccl_build.verify.runtime import Runtime, recorded_location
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
    """A worker is replaced after any finding, since the kernel may have damaged its memory."""
    runtime = Runtime(workspace)
    waiting = deque(range(len(tasks)))
    idle: list[_Worker] = []
    busy: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workspace.jobs:
                busy.append(idle.pop() if idle else _Worker(runtime, tasks, cpu_seconds))
                busy[-1].begin(waiting.popleft())
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                outcome = worker.outcome()
                busy.remove(worker)
                if outcome.finding:
                    worker.stop()
                else:
                    idle.append(worker)
                yield outcome
    finally:
        for worker in idle + busy:
            worker.stop()


class _Worker:
    def __init__(
        self, runtime: Runtime, tasks: Sequence[Sequence[Scenario]], cpu_seconds: float
    ) -> None:
        self._runtime = runtime
        self._tasks = tasks
        self._task: Sequence[Scenario] = ()
        self._cpu_seconds = cpu_seconds
        self._begun = _FORK.RawValue(ctypes.c_uint32)
        self._last_words = _FORK.RawValue(abi.LastWords)
        self.connection, far_end = _FORK.Pipe()
        self._process = _FORK.Process(target=self._serve, args=(far_end,))
        with far_end:
            self._process.start()

    def begin(self, index: int) -> None:
        self._task = self._tasks[index]
        self._begun.value = 0
        self.connection.send(index)

    def outcome(self) -> Outcome:
        try:
            finding = self.connection.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            finding = self._cause_of_death()
        return Outcome(self._task[: max(self._begun.value, 1)], finding)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._process.close()
        self.connection.close()

    def _serve(self, connection: Connection) -> None:
        self.connection.close()
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.SIG_DFL)
        os.dup2(2, 1)  # What a kernel prints must not get into a JSON report.
        self._runtime.library.hccl_record_last_words(self._last_words)
        with suppress(EOFError, ConnectionError):  # The parent has been killed.
            while True:
                connection.send(self._first_finding(self._tasks[connection.recv()]))

    def _first_finding(self, task: Sequence[Scenario]) -> Finding | None:
        for scenario in task:
            self._begun.value += 1
            seconds = self._cpu_seconds * scenario.weight
            signal.setitimer(signal.ITIMER_PROF, seconds)
            signal.setitimer(signal.ITIMER_REAL, seconds * _WALL_TIME_FACTOR)
            finding = run_scenario(self._runtime, scenario)
            signal.setitimer(signal.ITIMER_REAL, 0)
            if finding:
                return finding
        return None

    def _cause_of_death(self) -> Finding:
        status = self._process.exitcode or 0
        if -status in (signal.SIGPROF, signal.SIGALRM):
            kind, message = "hang", "it has used up the time that --timeout allows"
        else:
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            kind, message = "crash", f"the process ended: {cause}"
        words = self._last_words
        location = recorded_location(self._runtime.workspace, words.file, words.line)
        return Finding(
            step=words.step,
            kind=kind,
            message=f"{message}; this was its last instruction" if location else message,
            location=location,
        )
