"""Runs jobs' commands, several at a time."""

import os
import signal
import subprocess
from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hccl_build.compile.job import Command, Job


@dataclass(slots=True)
class Run:
    job: Job
    commands: list[Command]  # Those that have not been started.
    status: int = 0  # Negative for a signal.
    printed: str = ""


class ProcessPool:
    """Leaving its context stops whatever still runs."""

    def __init__(self, folder: Path, launcher: Sequence[str], size: int) -> None:
        self._folder = folder
        self._launcher = launcher
        self._size = size
        self._queue: deque[Run] = deque()
        self._readers = ThreadPoolExecutor(size)
        self._running: dict[Future[tuple[bytes, bytes]], tuple[Run, subprocess.Popen[bytes]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _run, process in self._running.values():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
        self._readers.shutdown()

    def __len__(self) -> int:
        return len(self._queue) + len(self._running)

    def submit(self, *jobs: Job) -> None:
        self._queue.extend(Run(job, job.commands(self._launcher)) for job in jobs)
        self._fill()

    def next_finished(self) -> Run:
        while True:
            future = wait(self._running, return_when=FIRST_COMPLETED).done.pop()
            run, process = self._running.pop(future)
            run.status = process.returncode
            run.printed += future.result()[0].decode(errors="replace")
            if run.status or not run.commands:
                self._fill()
                return run
            self._start(run)

    def _fill(self) -> None:
        while self._queue and len(self._running) < self._size:
            self._start(self._queue.popleft())

    def _start(self, run: Run) -> None:
        process = subprocess.Popen(
            run.commands.pop(0),
            cwd=self._folder,
            env={**os.environ, "LC_ALL": "C"},  # Messages are parsed, so they must be in English.
            close_fds=False,  # It shares the build folder's lock.
            process_group=0,  # A driver's own children are stopped with it.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._running[self._readers.submit(process.communicate)] = run, process
