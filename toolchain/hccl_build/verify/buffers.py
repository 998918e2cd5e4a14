"""Memory for a kernel to work on, together with what it must hold afterwards."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from hccl_build.verify.abi import Range
from hccl_build.verify.findings import Mismatch
from hccl_build.verify.values import Array

GUARD_BYTES = 256
GUARD = 0xA5
UNWRITTEN = 0x5A


class Check(Protocol):
    def mismatch(self) -> Mismatch | None:
        """The first thing that is wrong after the run."""


class Buffer:
    """Bytes between guards. What `expect` does not name must be left as it was."""

    def __init__(self, name: str, size: int, element: np.dtype[Any]) -> None:
        self.name = name
        self.element = element
        self._memory = np.full(size * element.itemsize + 2 * GUARD_BYTES, GUARD, np.uint8)
        self._memory[GUARD_BYTES:-GUARD_BYTES] = UNWRITTEN
        self._expected = self._memory.copy()

    @classmethod
    def holding(cls, name: str, values: Array) -> "Buffer":
        buffer = cls(name, len(values), values.dtype)
        buffer.put(0, values)
        return buffer

    def duplicate(self) -> "Buffer":
        return Buffer.holding(self.name, self._elements(self._memory))

    def __len__(self) -> int:
        return len(self._elements(self._memory))

    def range(self, first: int = 0, count: int | None = None) -> Range:
        begin = self._memory.ctypes.data + GUARD_BYTES + first * self.element.itemsize
        count = len(self) - first if count is None else count
        return Range(begin, begin + count * self.element.itemsize)

    def put(self, first: int, values: Array) -> None:
        self._elements(self._memory)[first : first + len(values)] = values
        self.expect(first, values)

    def expect(self, first: int, values: Array) -> None:
        self._elements(self._expected)[first : first + len(values)] = values

    def hand_expectation_to(self, other: "Buffer") -> None:
        """Makes `other` the place of the results, and expects this buffer to stay as it is."""
        other._expected, self._expected = self._expected, self._memory.copy()

    def mismatch(self) -> Mismatch | None:
        offset = self._first_difference(self._expected)
        if offset is None:
            return None
        index, address = offset // self.element.itemsize, self.range().begin + offset
        if not 0 <= index < len(self):
            return Mismatch("out-of-bounds", f"byte {offset} of {self.name} has changed", address)
        actual, expected = (self._elements(bits)[index] for bits in (self._memory, self._expected))
        message = f"{self.name}[{index}] is {actual}, expected {expected}"
        return Mismatch("wrong-result", message, address)

    def difference_from(self, earlier: "Buffer") -> Mismatch | None:
        offset = self._first_difference(earlier._memory)
        if offset is None:
            return None
        index = min(max(offset // self.element.itemsize, 0), len(self) - 1)
        now, before = (self._elements(buffer._memory)[index] for buffer in (self, earlier))
        message = f"{self.name}[{index}] is {now}, but was {before} in a run on the same inputs"
        return Mismatch("nondeterministic", message, self.range().begin + offset)

    def _first_difference(self, other: Array) -> int | None:
        """Its offset in bytes. One NaN is as good as another: their payloads are unspecified."""
        differs = self._memory != other
        if differs.any() and self.element.kind not in "iu":
            both_nan = np.isnan(self._elements(self._memory)) & np.isnan(self._elements(other))
            differs[GUARD_BYTES:-GUARD_BYTES] &= ~both_nan.repeat(self.element.itemsize)
        return int(differs.argmax()) - GUARD_BYTES if differs.any() else None

    def _elements(self, memory: Array) -> Array:
        return memory[GUARD_BYTES:-GUARD_BYTES].view(self.element)


@dataclass(frozen=True, slots=True)
class Repetitions:
    """A buffer, and copies of it after earlier runs on the same inputs."""

    last: Buffer
    earlier: list[Buffer]

    def mismatch(self) -> Mismatch | None:
        return next(filter(None, map(self.last.difference_from, self.earlier)), None)
