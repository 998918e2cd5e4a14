"""What a cluster, its devices and their tensors share: memory, queued work and the machine."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from hccl_build.compile.standalone import build_runtime
from hccl_build.sim.entries import EntryPoint
from hccl_build.sim.findings import Finding, KernelFault
from hccl_build.sim.interface import Struct
from hccl_build.sim.isolation import Child
from hccl_build.sim.machine import Command, Machine
from hccl_build.sim.memory import PrivateMemory
from hccl_build.sim.session import Session
from hccl_build.sim.tensors import GUARD_BYTES, Allocation, Tensor

T = TypeVar("T")


class Simulation:
    def __init__(self, config: Struct, timeout: float, session: Session | None) -> None:
        self.step = 0
        self.exposed: dict[range, Tensor] = {}  # The tensors whose address was taken.
        self._config = config
        self._timeout = timeout
        self._session = session
        self._child = None if session else Child.take()
        self._memory = self._child.memory if self._child else PrivateMemory()
        self._allocations: list[Allocation] = []
        self._commands: list[Command] = []
        self._queued_entries: set[EntryPoint] = set()
        self._machine: Machine | None = None  # In a session.
        self._has_begun = False
        self._is_clean = True
        self._why_ended = ""

    def allocate(
        self, rank: int, shape: tuple[int, ...], dtype: np.dtype[Any], name: str | None
    ) -> Tensor:
        self._require_running()
        size = math.prod(shape) * dtype.itemsize
        guarded = self._memory.allocate(size + 2 * GUARD_BYTES)
        name = name or f"tensor {len(self._allocations)}"
        allocation = Allocation(self, rank, self.step, name, guarded)
        self._allocations.append(allocation)
        return Tensor(allocation, allocation.content.view(dtype).reshape(shape))

    def queue(self, function: str, *arguments: object, entry: EntryPoint | None = None) -> None:
        self._require_running()
        self._commands.append(Command(self.step, function, arguments))
        if entry:
            self._queued_entries.add(entry)

    @property
    def queued_symbols(self) -> list[str]:
        return sorted({entry.symbol for entry in self._queued_entries})

    def run(self) -> None:
        __tracebackhide__ = True
        self._require_running()
        commands, self._commands = self._commands, []
        entries, self._queued_entries = self._queued_entries, set()
        try:
            findings = self.ask(Machine.run, commands, self._timeout)
        except KernelFault as fault:
            findings = fault.findings
        except BaseException:
            self._is_clean = False
            self.end("was interrupted")
            raise
        has_stopped = any(finding.is_fatal for finding in findings)
        findings += filter(None, map(Allocation.damage, self._allocations))
        self._is_clean &= not findings
        if has_stopped:
            self.end("has stopped at a fault")
        if self._session and self._config["isChecked"]:
            self._session.entries_run.update((e.file, e.symbol) for e in entries)
        if self._session:
            # A check may expect a trap, and catch it. No other finding can be kept from the report.
            self._session.findings += (finding for finding in findings if finding.kind != "trap")
        if has_stopped or (findings and not self._session):
            raise KernelFault(*findings)

    def ask(self, method: Callable[..., T], *arguments: object) -> T:
        """Calls a method of `Machine`, in whichever process holds it."""
        self._require_running()
        is_first, self._has_begun = not self._has_begun, True
        if self._child:
            if is_first:
                self._child.ask(Machine, build_runtime(), self._config)
            return self._child.ask(method, *arguments)
        if is_first and (session := self._session):
            self._machine = Machine(
                session.runtime, self._config, session.watched_ticks, session.line_tables
            )
        return method(self._machine, *arguments)

    def end(self, why: str) -> None:
        """Tensors keep their values."""
        if self._machine:
            self._machine.close()
        if self._child:
            self._child.release(is_clean=self._is_clean)
        self._why_ended = self._why_ended or why
        self._machine = self._child = None
        self._allocations, self._commands, self.exposed = [], [], {}
        self._queued_entries = set()

    def expose(self, tensor: Tensor) -> None:
        self.exposed[tensor.addresses] = tensor

    def note_write(self, written: range) -> None:
        self.queue("hccl_sim_set_written", written, True)

    def blame(self, address: int, kind: str, message: str) -> Finding:
        if self._has_begun and not self._why_ended:
            return self.ask(Machine.blame, address, kind, message)
        return Finding(kind=kind, message=message)

    def _require_running(self) -> None:
        if self._why_ended:
            raise RuntimeError(f"this cluster {self._why_ended}; make a new one")
