"""Keeps a machine in a child process, so that no kernel can end or damage the caller's."""

import gc
import os
import signal
import warnings
import weakref
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any, TypeVar

from hccl_build.sim.findings import Finding, KernelFault
from hccl_build.sim.interface import declarations
from hccl_build.sim.machine import Machine
from hccl_build.sim.memory import SharedMemory

T = TypeVar("T")

_OUTPUTS = (1, 2)


class Child:
    """Serves one cluster after another, since a fork takes longer than a small kernel."""

    def __init__(self) -> None:
        declarations()  # Parsed once here, and not in every child.
        self.memory = SharedMemory()
        self._parent = os.getpid()
        self._connection, far_end = Pipe()
        with far_end, warnings.catch_warnings():
            # The child takes no lock that another thread could hold.
            warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
            self._pid = os.fork()
            if self._pid == 0:
                try:
                    _serve(far_end)
                finally:
                    os._exit(1)
        self.kill = weakref.finalize(self, _kill, self._pid, self._parent)

    @staticmethod
    def take() -> "Child":
        with suppress(IndexError):
            while not (child := _idle.pop())._is_usable():
                pass
            return child
        return Child()

    def release(self, *, is_clean: bool) -> None:
        """It is kept only if no kernel has misbehaved in it."""
        if is_clean and self._is_usable() and not _idle:
            self._connection.send((None, ()))
            _idle.append(self)
        else:
            self.kill()

    def ask(self, method: Callable[..., T], *arguments: object) -> T:
        """Calls `Machine` or one of its methods. Raises `KernelFault` if that ends the process."""
        try:
            self._connection.send((method, arguments))
            # Kernels print where the caller does now, which pytest changes for each test.
            for output in _OUTPUTS if method is Machine else ():
                send_handle(self._connection, output, self._pid)
            result: T | Exception = self._connection.recv()
        except (EOFError, ConnectionError):
            raise KernelFault(crash(self.kill())) from None
        except BaseException:
            self.kill()  # After Ctrl-C, the kernel must not run on.
            raise
        if isinstance(result, Exception):
            raise result
        return result

    def _is_usable(self) -> bool:
        is_alive = os.getpid() == self._parent and self.kill.alive and not self._connection.poll()
        return is_alive and self.memory.is_nearly_new


_idle: list[Child] = []


def crash(exit_code: int | None) -> Finding:
    """For a process that ended before the model could say where."""
    code = exit_code or 0
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return Finding(kind="crash", message=f"the process ended: {cause}", is_fatal=True)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # It must not keep the caller's pipes and locks open. A collection would close some again.
    gc.freeze()
    os.closerange(3, connection.fileno())
    os.closerange(connection.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
    machine: Any = None
    while True:
        method, arguments = connection.recv()
        if method is None:
            machine = machine and machine.close()
            continue
        try:
            if method is Machine:
                _take_outputs(connection)
                machine, result = Machine(*arguments), None
            else:
                result = method(machine, *arguments)
        except Exception as error:
            result = error
        connection.send(result)


def _take_outputs(connection: Connection) -> None:
    for output in _OUTPUTS:
        received = recv_handle(connection)
        os.dup2(received, output)
        os.close(received)


def _kill(child: int, parent: int) -> int | None:
    """Returns the child's exit code. Later children inherit this duty, and must not do it."""
    if os.getpid() == parent:
        with suppress(ChildProcessError, ProcessLookupError):  # The caller reaps its own children.
            os.kill(child, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return None
