"""Memory for a kernel to work on, together with what it must hold afterwards."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from hccl_build.sim import Device, KernelFault, Tensor
from hccl_build.sim.tensors import UNWRITTEN, Array

_COMPARED_AT_ONCE = 1 << 22  # So that checking a huge buffer takes little memory.


class Expectation(Protocol):
    def verify(self) -> None:
        """After the run, raises `KernelFault` for the first thing that is wrong."""


class Buffer:
    """What `expect` does not name must be left as it was."""

    def __init__(
        self, device: Device, name: str, size: int, element: np.dtype[Any], skipped: int = 0
    ) -> None:
        """It starts after `skipped` elements, which no one touches and which take no memory."""
        self.device = device
        self.name = name
        self.whole = device.empty(skipped + size, element, name=name)
        self.tensor = self.whole[skipped:] if skipped else self.whole
        self.is_scratch = False  # The kernel may leave anything in it.
        self._given: list[tuple[int, Array]] = []
        self._expected: list[tuple[int, Array]] = []
        if skipped:
            self.tensor.write(self._content(0, size))

    @classmethod
    def holding(cls, device: Device, name: str, values: Array) -> "Buffer":
        buffer = cls(device, name, len(values), values.dtype)
        buffer.put(0, values)
        return buffer

    def like(self, name: str) -> "Buffer":
        other = Buffer(self.device, name, len(self.tensor), self.tensor.dtype)
        other.is_scratch = self.is_scratch
        return other

    def part(self, first: int, count: int) -> Tensor:
        is_whole = first == 0 and count >= self.tensor.size
        return self.tensor if is_whole else self.tensor[first : first + count]

    def put(self, first: int, values: Array) -> None:
        self.part(first, len(values)).write(values)
        self._given.append((first, values))
        self.expect(first, values)

    def expect(self, first: int, values: Array) -> None:
        self._expected.append((first, values))

    def move_expectation_to(self, other: "Buffer") -> None:
        """Makes `other` the place of the results, and expects this buffer to stay as it is."""
        other._expected, self._expected = self._expected, self._given

    def verify(self) -> None:
        if self.is_scratch:
            return
        for first in range(0, len(self.tensor), _COMPARED_AT_ONCE):
            part = self.part(first, _COMPARED_AT_ONCE)
            part.assert_equal(self._content(first, first + len(part)))

    def _content(self, begin: int, end: int) -> Array:
        """What these elements must be."""
        element = self.tensor.dtype
        parts = [
            (max(first - begin, 0), values[max(begin - first, 0) : end - first])
            for first, values in self._expected
            if first < end and begin < first + len(values)
        ]
        if parts and len(parts[-1][1]) == end - begin:
            return parts[-1][1]
        content = np.full((end - begin) * element.itemsize, UNWRITTEN, np.uint8).view(element)
        for first, values in parts:
            content[first : first + len(values)] = values
        return content


@dataclass(frozen=True, slots=True)
class Repetitions:
    """A buffer, and copies of it after earlier runs on the same inputs."""

    last: Buffer
    earlier: list[Buffer]

    def verify(self) -> None:
        try:
            for earlier in self.earlier:
                self.last.tensor.assert_equal(earlier.tensor)
        except KernelFault as fault:
            (finding,) = fault.findings
            message = f"{finding.message} as in an earlier run on the same inputs"
            raise KernelFault(replace(finding, kind="nondeterministic", message=message)) from None
