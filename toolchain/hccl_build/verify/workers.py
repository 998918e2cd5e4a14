"""Runs tasks in child processes, side by side, and safe from what a kernel does to its process."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from typing import TypeAlias

from hccl_build.catalog.model import Dtype
from hccl_build.sim.entries import numpy_type
from hccl_build.sim.interface import declarations, load_library
from hccl_build.sim.isolation import crash
from hccl_build.verify.objects import Objects
from hccl_build.verify.trials import Task, Trial, TrialResult, run_trial

_FORK = multiprocessing.get_context("fork")  # A child has NumPy and the checks at no cost.

Results: TypeAlias = list[tuple[Trial, TrialResult]]


@dataclass(frozen=True, slots=True)
class Runner:
    objects: Objects
    timeout: float
    workers: int  # With none, everything runs in this process.

    def run(
        self, tasks: Sequence[Task], is_enough: Callable[[int, TrialResult], bool]
    ) -> Iterator[tuple[int, Results]]:
        """Yields each task's index and results as it ends, at the first that `is_enough`."""
        load_library(self.objects.runtime)  # So that a bad one is not blamed on a kernel.

        def results_of(index: int) -> Iterator[TrialResult]:
            for trial in tasks[index]:
                with redirect_stdout(sys.stderr):  # What a check prints is not part of a report.
                    result = run_trial(trial, self.objects, self.timeout)
                yield result
                if is_enough(index, result):
                    return

        if self.workers:
            cases = (case for task in tasks for trial in task for case in trial.cases)
            preload(case.dtype for case in cases if case.dtype)
            ended = _run_in_workers(tasks, results_of, self.workers)
        else:
            ended = ((index, list(results_of(index))) for index in range(len(tasks)))
        for index, results in ended:
            yield index, list(zip(tasks[index], results, strict=False))


def preload(dtypes: Iterable[Dtype]) -> None:
    """What every worker would spend a second on, above all for the types that NumPy lacks."""
    declarations()
    for name in {dtype.name for dtype in dtypes}:
        with suppress(TypeError):
            numpy_type(name)


def _keep_freed_memory() -> None:
    """Or each case would spend a twentieth of its time on getting the same pages back."""
    trim_threshold, mmap_threshold = -1, -3  # As in <malloc.h>.
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 128 << 20)
    libc.mallopt(mmap_threshold, 32 << 20)


def _run_in_workers(
    tasks: Sequence[Task], results_of: Callable[[int], Iterator[TrialResult]], most: int
) -> Iterator[tuple[int, list[TrialResult]]]:
    """A worker is replaced after any finding, since the kernel may have damaged its memory."""
    waiting = deque(range(len(tasks)))
    idle: list[_Worker] = []
    busy: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < most:
                busy.append(idle.pop() if idle else _Worker(results_of))
                busy[-1].begin(waiting.popleft())
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                if worker.receive(tasks[worker.index]):
                    continue
                busy.remove(worker)
                if any(result.findings for result in worker.results):
                    worker.stop()
                else:
                    idle.append(worker)
                yield worker.index, worker.results
    finally:
        for worker in idle + busy:
            worker.stop()


class _Worker:
    def __init__(self, results_of: Callable[[int], Iterator[TrialResult]]) -> None:
        self.index = 0
        self.results: list[TrialResult] = []
        self.connection, far_end = _FORK.Pipe()
        self._process = _FORK.Process(target=self._serve, args=(far_end, results_of))
        with far_end:
            self._process.start()

    def begin(self, index: int) -> None:
        self.index, self.results = index, []
        self.connection.send(index)

    def receive(self, task: Task) -> bool:
        """Takes one message, and says whether more of this task will follow."""
        try:
            result = self.connection.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            del self.results[len(task) - 1 :]  # It may have died after its last trial.
            first = task[len(self.results)].steps[0]
            finding = replace(crash(self._process.exitcode), step=first)
            self.results.append(TrialResult([finding], [first]))
            return False
        self.results += filter(None, [result])
        return result is not None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._process.close()
        self.connection.close()

    def _serve(
        self, connection: Connection, results_of: Callable[[int], Iterator[TrialResult]]
    ) -> None:
        self.connection.close()
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.SIG_DFL)
        gc.freeze()  # A collection would copy every page of the parent.
        _keep_freed_memory()
        os.dup2(2, 1)  # What a kernel prints must not get into a JSON report.
        with suppress(EOFError, ConnectionError):  # The parent has been killed.
            while True:
                for result in results_of(connection.recv()):
                    connection.send(result)
                connection.send(None)
