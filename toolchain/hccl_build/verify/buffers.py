"""Memory for a kernel to work on, together with what it must hold afterwards."""

from typing import Any

import numpy as np

from hccl_build.verify.abi import Range
from hccl_build.verify.values import Array

GUARD_BYTES = 256
GUARD = 0xA5
UNWRITTEN = 0x5A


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

    def fault(self) -> tuple[str, str] | None:
        """The kind and description of the first difference, if there is one."""
        if np.array_equal(self._memory, self._expected):
            return None
        offset = int(np.argmax(self._memory != self._expected)) - GUARD_BYTES
        index = offset // self.element.itemsize
        if not 0 <= index < len(self):
            return "out-of-bounds", f"byte {offset} of {self.name}, which is outside it, changed"
        actual, expected = (self._elements(bits)[index] for bits in (self._memory, self._expected))
        return "wrong-result", f"{self.name}[{index}] is {actual}, expected {expected}"

    def _elements(self, memory: Array) -> Array:
        return memory[GUARD_BYTES:-GUARD_BYTES].view(self.element)
